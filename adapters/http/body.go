package http

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"example.com/waybill/dsl"
)

var errTooLarge = errors.New("the body is too large")

// earnest is how much of a body must come before its Content-Length is trusted to reserve memory.
const earnest = 1 << 20

// readBody reads a body of the given length, which is negative if unknown.
func readBody(body io.Reader, length int64, limit dsl.ByteSize) ([]byte, error) {
	if length <= int64(limit) {
		var buffer bytes.Buffer
		if length > earnest {
			if _, err := io.CopyN(&buffer, body, earnest); err != nil {
				return nil, err
			}
		}
		buffer.Grow(int(max(length, 0)) - buffer.Len() + bytes.MinRead)
		_, err := buffer.ReadFrom(io.LimitReader(body, int64(limit)+1))
		if err != nil || buffer.Len() <= int(limit) {
			return buffer.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%w: the limit is %d bytes", errTooLarge, limit)
}
