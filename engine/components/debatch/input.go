package debatch

import (
	"cmp"
	"errors"

	"example.com/waybill/dsl"
	"example.com/waybill/dsl/codec"
	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/document/flat"
	"example.com/waybill/engine"
)

// excerptProperty marks the lines of one piece, set aside from a flat file whose trailer has been checked.
const excerptProperty = "DebatchExcerpt"

// input is a message that has been read and divided.
type input struct {
	tree   *document.Tree
	pieces []document.Node
	file   *flat.File // nil for the other formats
	faults map[document.Node]error
}

func (d *Debatch) read(application *dsl.Application, message engine.Message) (in input, err error) {
	var reader codec.Codec
	if t := application.MessageTypes[message.Type]; t != nil {
		reader = t.Codec
	}
	switch reader.Format = cmp.Or(reader.Format, message.Format); {
	case reader.Format == "":
		err = errors.New("the format of the message is unknown; give the port a message_type")
	case reader.Layout == nil:
		in.tree, err = reader.Parse(message.Body)
	default:
		if in.file, err = reader.Layout.Read(message.Body); err == nil {
			in.tree = in.file.Tree
		}
	}
	if err == nil {
		in.pieces, err = d.selectPieces(in.tree)
	}
	if err == nil && in.file != nil {
		in.faults, err = in.file.Divide(in.pieces, message.Properties[excerptProperty] != "")
	}
	return in, err
}

// excerpt returns a message that holds only this piece, or nil if the piece cannot be set aside alone.
func (in input) excerpt(piece document.Node) []byte {
	if in.file == nil || len(in.pieces) == 1 {
		return nil
	}
	return in.file.Excerpt(piece)
}
