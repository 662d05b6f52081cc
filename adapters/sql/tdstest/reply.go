package tdstest

import "encoding/binary"

var le = binary.LittleEndian

// Tokens, from [MS-TDS] 2.2.7.
const (
	returnStatusToken = 0x79
	columnsToken      = 0x81
	errorToken        = 0xAA
	loginAckToken     = 0xAD
	rowToken          = 0xD1
	environmentToken  = 0xE3
	doneToken         = 0xFD
)

// Flags of a done token.
const (
	doneFinal     = 0x00
	doneMore      = 0x01
	doneError     = 0x02
	doneAttention = 0x20
)

// transactionChanges are the environment changes that begin and end a transaction, with its 8-byte descriptor.
var transactionChanges = map[Step]string{
	Begin:    "\x08\x08txn-0001\x00",
	Commit:   "\x09\x00\x08txn-0001",
	Rollback: "\x0a\x00\x08txn-0001",
}

func encode(step Step, reply Reply) (out []byte) {
	for _, set := range reply.Sets {
		out = done(set.append(out), doneMore)
	}
	if reply.Error != nil {
		const state, class = 1, 16
		message := toUTF16(reply.Error.Message)
		body := append(le.AppendUint32(nil, uint32(reply.Error.Number)), state, class)
		body = append(le.AppendUint16(body, uint16(len(message)/2)), message...)
		body = le.AppendUint32(append(body, 0, 0), 1) // no server or procedure name; line 1
		return done(sized(out, errorToken, body), doneError)
	}
	switch step {
	case Login: // T-SQL, TDS 7.4, no name, version 16
		out = sized(out, loginAckToken, []byte{1, 0x74, 0, 0, 4, 0, 16, 0, 0, 0})
	case Query:
		out = le.AppendUint32(append(out, returnStatusToken), uint32(reply.ReturnStatus))
	case Begin, Commit, Rollback:
		out = sized(out, environmentToken, []byte(transactionChanges[step]))
	}
	return done(out, doneFinal)
}

func sized(out []byte, token byte, body []byte) []byte {
	return append(le.AppendUint16(append(out, token), uint16(len(body))), body...)
}

func done(out []byte, flags uint16) []byte {
	return append(le.AppendUint16(append(out, doneToken), flags), make([]byte, 10)...) // no command, no row count
}
