package systemone

import (
	"github.com/errand/errand/decide/internal/client"
	"github.com/errand/errand/decide/internal/prompt"
)

type request struct {
	Model     string   `json:"model"`
	State     string   `json:"state"`
	Images    []string `json:"images,omitempty"`
	Questions object   `json:"questions"`
}

type question struct {
	Type         string `json:"type"`
	Instructions string `json:"instructions"`
	Criteria     object `json:"criteria,omitempty"`
}

// object is a JSON object that keeps its order, which affects a model's answers.
type object []member

type member struct {
	name  string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, m := range o {
		value, err := client.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(out, `"`+m.name+`":`...), value...) // Names are plain labels.
	}
	return append(out, '}'), nil
}

type reply struct {
	Answers map[string]answer `json:"answers"`
	Usage   client.Tokens     `json:"usage"`
}

type answer struct {
	Type          string        `json:"type"`
	Yes           *float64      `json:"noul"`
	Choice        string        `json:"choice"`
	Probabilities client.Belief `json:"probabilities"`
}

type format struct{}

func (format) Encode(model string, p *prompt.Prompt) any {
	r := request{Model: model, State: p.State}
	for _, image := range p.Images {
		r.Images = append(r.Images, image.Base64())
	}
	for _, q := range p.Questions {
		asked := question{Type: "noul", Instructions: q.Text}
		if !q.YesNo {
			asked.Type = "choice"
			for _, c := range q.Choices {
				asked.Criteria = append(asked.Criteria, member{c.Label, c.Description})
			}
		}
		r.Questions = append(r.Questions, member{q.Name, asked})
	}
	return r
}

func (format) Decode(body []byte, p *prompt.Prompt) (client.Reply, error) {
	var r reply
	if err := client.Unmarshal(body, &r); err != nil {
		return client.Reply{Tokens: r.Usage}, err
	}
	verdicts := map[string]client.Verdict{}
	for name, a := range r.Answers {
		verdicts[name] = client.Verdict(a)
	}
	return client.ReplyOf(verdicts, r.Usage, p)
}
