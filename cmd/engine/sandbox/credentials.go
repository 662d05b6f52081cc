package sandbox

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"os"

	"golang.org/x/crypto/ssh"
)

const (
	hostKeyFile     = "host_key"
	passwordFile    = "sftp_password"
	graphSecretFile = "graph_secret"
)

type credentials struct {
	hostKey               ssh.Signer
	password, graphSecret string
}

// credentials are random, so that other users of the machine cannot log in, and last as long as the folder.
func (s *Sandbox) credentials() (credentials, error) {
	random := func() ([]byte, error) { return []byte(rand.Text()), nil }
	password, passwordErr := s.secret(passwordFile, random)
	graphSecret, graphErr := s.secret(graphSecretFile, random)
	key, keyErr := s.secret(hostKeyFile, newHostKey)
	if err := errors.Join(passwordErr, graphErr, keyErr); err != nil {
		return credentials{}, err
	}
	hostKey, err := ssh.ParsePrivateKey(key)
	return credentials{hostKey, string(password), string(graphSecret)}, err
}

func (s *Sandbox) secret(name string, generate func() ([]byte, error)) ([]byte, error) {
	err := s.createIfMissing(s.private(name), func(draft string) error {
		content, err := generate()
		if err != nil {
			return err
		}
		return os.WriteFile(draft, content, 0o600)
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(s.private(name))
}

func newHostKey() ([]byte, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(key, "")
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(block), nil
}
