package openai

import (
	"github.com/errand/errand/decide/internal/client"
	"github.com/errand/errand/decide/internal/prompt"
)

type request struct {
	Model string `json:"model"`
	// Input is a string or, with images, a list of messages.
	Input     any        `json:"input"`
	Questions []question `json:"questions"`
}

type message struct {
	Role    string `json:"role"`
	Content []part `json:"content"`
}

type part struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
}

type question struct {
	Type         string   `json:"type"`
	Name         string   `json:"name"`
	Instructions string   `json:"instructions"`
	Choices      []choice `json:"choices,omitempty"`
}

type choice struct {
	Value       string `json:"value"`
	Description string `json:"description"`
}

type reply struct {
	Answers []answer      `json:"answers"`
	Usage   client.Tokens `json:"usage"`
}

type answer struct {
	Type          string   `json:"type"`
	Name          string   `json:"name"`
	Probability   *float64 `json:"probability"`
	Choice        string   `json:"choice"`
	Probabilities []struct {
		Value       string  `json:"value"`
		Probability float64 `json:"probability"`
	} `json:"probabilities"`
}

type format struct{}

func (format) Encode(model string, p *prompt.Prompt) any {
	r := request{Model: model, Input: p.State}
	if len(p.Images) > 0 {
		parts := []part{{Type: "input_text", Text: p.State}}
		for _, image := range p.Images {
			parts = append(parts, part{Type: "input_image", ImageURL: image.DataURL()})
		}
		r.Input = []message{{Role: "user", Content: parts}}
	}
	for _, q := range p.Questions {
		asked := question{Type: "predicate", Name: q.Name, Instructions: q.Text}
		if !q.YesNo {
			asked.Type = "choice"
			for _, c := range q.Choices {
				asked.Choices = append(asked.Choices, choice{c.Label, c.Description})
			}
		}
		r.Questions = append(r.Questions, asked)
	}
	return r
}

func (format) Decode(body []byte, p *prompt.Prompt) (client.Reply, error) {
	var r reply
	if err := client.Unmarshal(body, &r); err != nil {
		return client.Reply{Tokens: r.Usage}, err
	}
	verdicts := map[string]client.Verdict{}
	for _, a := range r.Answers {
		if _, twice := verdicts[a.Name]; twice {
			return client.Reply{Tokens: r.Usage}, client.Malformed("a question is answered twice")
		}
		verdict := client.Verdict{Type: a.Type, Yes: a.Probability, Choice: a.Choice, Probabilities: client.Belief{}}
		for _, p := range a.Probabilities {
			verdict.Probabilities[p.Value] = p.Probability
		}
		if len(verdict.Probabilities) < len(a.Probabilities) {
			return client.Reply{Tokens: r.Usage}, client.Malformed("an option is listed twice")
		}
		verdicts[a.Name] = verdict
	}
	return client.ReplyOf(verdicts, r.Usage, p)
}
