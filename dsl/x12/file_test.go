package x12

import "io"

// A File is everything that a Reader found, held in memory.
type File struct {
	Interchanges []*Interchange
	Faults       []Fault // of every level, in order, up to MaxFaults
}

// Read reads a whole file into memory. Faults in the file are not errors.
func Read(input io.Reader, structures *Structures) (*File, error) {
	file := &File{}
	for event, err := range NewReader(input, structures).Events() {
		if err != nil {
			return nil, err
		}
		switch event.Keep(); event.Kind {
		case InterchangeBegins:
			file.Interchanges = append(file.Interchanges, event.Interchange)
		case FaultFound:
			keepFault(&file.Faults, *event.Fault)
		}
	}
	return file, nil
}
