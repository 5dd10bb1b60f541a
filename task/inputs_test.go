package task_test

import (
	"testing"

	"github.com/errand/errand/task"
)

func TestValueStaysTextInAnAddress(t *testing.T) {
	inputs := task.Inputs{"name": "A&B #1/2?", "site": "http://app.test:8080/x?y=1", "host": "app.test:8080"}
	for address, want := range map[string]string{
		"http://{host}/of/{name}?q={name}&r={other}": "http://app.test:8080/of/A&B%20%231/2%3F?q=A%26B+%231%2F2%3F&r={other}",
		"{site}": "http://app.test:8080/x?y=1",
	} {
		if got := inputs.ExpandAddress(address); got != want {
			t.Errorf("%s became %s", address, got)
		}
	}
}
