package sandbox

import (
	"bytes"
	"errors"
	"strings"

	"github.com/wneessen/go-mail"
)

// graphMessage is the part of Graph's message resource that sending uses.
type graphMessage struct {
	Subject     string
	Body        struct{ ContentType, Content string }
	To          recipients `json:"toRecipients"`
	Cc          recipients `json:"ccRecipients"`
	Bcc         recipients `json:"bccRecipients"`
	Attachments []struct {
		Name         string
		ContentBytes []byte
	}
}

type recipients []struct{ EmailAddress struct{ Address string } }

func (r recipients) addresses() []string {
	addresses := make([]string, len(r))
	for i, recipient := range r {
		addresses[i] = recipient.EmailAddress.Address
	}
	return addresses
}

// eml leaves the text unencoded, so that the file can be read and searched without a mail program.
func (g graphMessage) eml(sender string) ([]byte, error) {
	if len(g.To)+len(g.Cc)+len(g.Bcc) == 0 {
		return nil, errors.New("the message has no recipient")
	}
	if !strings.Contains(sender, "@") {
		sender += "@sandbox.invalid" // Graph also takes a user's id
	}
	m := mail.NewMsg(mail.WithEncoding(mail.NoEncoding), mail.WithNoDefaultUserAgent())
	err := errors.Join(m.From(sender), m.To(g.To.addresses()...), m.Cc(g.Cc.addresses()...))
	if len(g.Bcc) > 0 {
		m.SetGenHeader("Bcc", g.Bcc.addresses()...)
	}
	m.Subject(g.Subject)
	kind := mail.TypeTextPlain
	if strings.EqualFold(g.Body.ContentType, "html") {
		kind = mail.TypeTextHTML
	}
	m.SetBodyString(kind, g.Body.Content)
	for _, attachment := range g.Attachments {
		err = errors.Join(err, m.AttachReader(attachment.Name, bytes.NewReader(attachment.ContentBytes)))
	}
	if err != nil {
		return nil, err
	}
	var eml bytes.Buffer
	_, err = m.WriteTo(&eml)
	return eml.Bytes(), err
}
