package folder_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/waybill/adapters/sftp/sftpserver"
	"example.com/waybill/engine"
)

func TestSendDeliversExactBytes(t *testing.T) {
	everywhere(t, func(s site) {
		sender := s.sender("", "{{Variable.A}}.edi")
		want := files{}
		for _, size := range []int{0, 1, 32768, 32769, 3 << 20} {
			name := fmt.Sprint("é ", size)
			want[name+".edi"] = randomText(size)
			r, _ := request(want[name+".edi"], name)
			result, err := sender.Send(s.Context(), r)
			s.check(err)
			if !strings.HasSuffix(result.Address, s.remote+"/"+name+".edi") {
				s.Errorf("the address is %s", result.Address)
			}
		}
		s.expect(want)
	})
}

func overwritePolicy(s site) {
	s.put(files{"a.edi": "first"})
	sender := s.sender("", "a.edi")
	refused := func(err error, rule string) {
		s.Helper()
		s.expectError(err, rule)
		if !engine.IsPermanent(err) || engine.OutcomeOf(err) != engine.NotDone {
			s.Errorf("a taken name must fail for good, as not done: %v", err)
		}
		s.expect(files{"a.edi": "first"})
	}
	refused(s.send(sender, "second"), `already exists, and overwrite is "fail"`)

	sender.Target.Overwrite = "replace"
	numbered, _ := request("second")
	numbered.Numbered = true
	_, err := sender.Send(s.Context(), numbered)
	refused(err, "control number never replaces")

	s.check(s.send(sender, "third"))
	s.expect(files{"a.edi": "third"})
}

func TestOverwritePolicy(t *testing.T) {
	everywhere(t, overwritePolicy)
	for name, options := range map[string]sftpserver.Options{
		"rename overwrites":                        {RenameOverwrites: true},
		"rename overwrites, no stat":               {RenameOverwrites: true, Before: sftpserver.Refuse(sftpserver.Stat)},
		"rename overwrites, stat denies all files": {RenameOverwrites: true, Before: hideAll},
		"no read-write opens":                      {Before: sftpserver.Refuse(sftpserver.OpenReadWrite, sftpserver.Setstat)},
	} {
		t.Run(name, func(t *testing.T) { overwritePolicy(builtIn(t, options)) })
	}
}

func TestOneOfSeveralSendersGetsAName(t *testing.T) {
	race := func(s site) {
		sender := s.sender("", "a.edi")
		var senders sync.WaitGroup
		var winners atomic.Int32
		var winner atomic.Value
		for i := range 4 {
			senders.Go(func() {
				if s.send(sender, fmt.Sprint(i)) == nil {
					winners.Add(1)
					winner.Store(fmt.Sprint(i))
				}
			})
		}
		senders.Wait()
		if winners.Load() != 1 {
			s.Fatalf("%d sends were done", winners.Load())
		}
		s.expect(files{"a.edi": winner.Load().(string)})
	}
	everywhere(t, race)
	race(builtIn(t, sftpserver.Options{RenameOverwrites: true}))
}

func TestValuesCannotLeaveTheDirectory(t *testing.T) {
	everywhere(t, func(s site) {
		s.put(files{"out/keep": ""})
		inName, inDirectory := s.sender("out", "{{Variable.A}}{{Variable.B}}"), s.sender("out/{{Variable.A}}{{Variable.B}}/x", "a")
		for _, values := range [][]string{
			{"..", ""}, {".", "."}, {".", ""}, {"", ""}, {"../", "x"}, {"/", "x"}, {`..\`, "x"}, {"a\n", "b"}, {"a\x00", ""},
			{strings.Repeat("n", 200), strings.Repeat("n", 200)},
		} {
			for _, sender := range []engine.Sender{inName, inDirectory} {
				if err := s.send(sender, "x", values...); !engine.IsPermanent(err) {
					s.Errorf("%q: got %v, want a permanent refusal", values, err)
				}
			}
		}
		s.expectError(s.send(inName, "x", "a", ".PART"), "unfinished")
		s.expect(files{"out/keep": ""})
	})
}

func TestOnlyFoldersNamedByValuesAreCreated(t *testing.T) {
	everywhere(t, func(s site) {
		dated := s.sender("archive/edi-out/y{{Variable.A}}/{{Variable.B}}/", "a.edi")
		s.expectError(s.send(dated, "x", "2027", "01"), "/archive/edi-out does not exist")
		s.expectError(s.send(s.sender("mistyped", "a.edi"), "x"), "/mistyped does not exist")
		s.expect(files{})

		dated.CreateDirectory = true
		s.check(s.send(dated, "x", "2027", "01"))
		dated.CreateDirectory = false
		s.check(s.send(dated, "y", "2028", "02"))
		s.expect(files{"archive/edi-out/y2027/01/a.edi": "x", "archive/edi-out/y2028/02/a.edi": "y"})
	})
}
