package x12

import "fmt"

// A Position is where a segment begins in a file.
type Position struct {
	Segment int   `json:"segment"` // from 1, through the whole file
	Line    int   `json:"line"`
	Offset  int64 `json:"offset"` // bytes from 0, not counting a byte order mark; UTF-16 is counted as UTF-8
}

func (p Position) String() string { return fmt.Sprintf("segment %d (line %d)", p.Segment, p.Line) }

// A Level says which envelope a fault belongs to, and so which list its code is from.
type Level string

// The levels of a fault.
const (
	FileLevel        Level = "file"        // outside any interchange; codes of TA105
	InterchangeLevel Level = "interchange" // codes of TA105
	GroupLevel       Level = "group"       // codes of AK905
	SetLevel         Level = "set"         // codes of AK502
)

// A Fault is a mistake in the envelopes.
type Fault struct {
	Position
	Level   Level  `json:"level"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (f Fault) Error() string { return fmt.Sprintf("%v: %s", f.Position, f.Message) }

// Codes that a receiver gives for reasons that only it can know.
const (
	NoteDuplicate   = "025" // TA105
	SetNotSupported = "1"   // AK502
	SetHasErrors    = "5"   // AK502
)

const (
	noteNone           = "000"
	noteControlDiffers = "001"
	noteBadTerminator  = "004"
	noteBadControl     = "018"
	noteBadUsage       = "020"
	noteWrongCount     = "021"
	noteBadStructure   = "022"
	noteCutShort       = "023"
	noteBadContent     = "024"
	noteBadComponent   = "027"

	groupNoTrailer      = "3"
	groupControlDiffers = "4"
	groupWrongCount     = "5"
	groupBadControl     = "6"

	setNoTrailer       = "2"
	setControlDiffers  = "3"
	setWrongCount      = "4"
	setBadID           = "6"
	setBadControl      = "7"
	setControlRepeated = "23"
)
