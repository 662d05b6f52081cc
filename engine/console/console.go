// Package console serves the web console, the JSON API and the monitoring endpoints.
package console
