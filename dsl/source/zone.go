package source

import (
	"fmt"
	"time"
	_ "time/tzdata" // Windows and slim containers have no zone database.
)

// LoadZone finds an IANA time zone. It refuses "Local", which would differ from one machine to the next.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf(`%q is not an IANA time zone, such as "America/Chicago" or "UTC"`, name)
	}
	return zone, nil
}
