package http

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"example.com/waybill/dsl"
)

var errTooLarge = errors.New("the body is too large")

// trustedLength is how much memory a Content-Length reserves before the bytes have come.
const trustedLength = 4 << 20

// readBody reads a body of the given length, which is negative if unknown.
func readBody(body io.Reader, length int64, limit dsl.ByteSize) ([]byte, error) {
	var buffer bytes.Buffer
	if length <= int64(limit) {
		buffer.Grow(int(min(max(length, 0), trustedLength)) + bytes.MinRead)
		read, err := buffer.ReadFrom(io.LimitReader(body, int64(limit)+1))
		if err != nil || read <= int64(limit) {
			return buffer.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%w: the limit is %d bytes", errTooLarge, limit)
}
