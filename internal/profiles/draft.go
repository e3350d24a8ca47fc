package profiles

import (
	"errors"
	"strings"

	"belay/internal/api"
	"belay/internal/guard"
	"belay/internal/input"
)

// Draft is a profile as it stands in the editor.
type Draft struct {
	Name             string
	Level            guard.Level
	AskEveryTool     bool
	PrivateAddresses guard.Verdict
	Lists            []TypedList
}

// TypedList is a list with the text of its field.
type TypedList struct {
	List
	Text string
}

// DraftOf returns a profile as the editor first shows it.
func DraftOf(profile guard.Profile) Draft {
	draft := Draft{Name: profile.Name, Level: profile.Level, AskEveryTool: profile.AskEveryTool, PrivateAddresses: profile.PrivateAddresses}
	for _, list := range Lists {
		draft.Lists = append(draft.Lists, TypedList{list, strings.Join(list.Of(profile), "\n")})
	}
	return draft
}

func (d Draft) clean() (guard.Profile, error) {
	var form input.Form
	profile := guard.Profile{
		Name:  form.OptionalLine("name", strings.Map(plain, d.Name), guard.MaxNameLength),
		Level: d.Level, AskEveryTool: d.AskEveryTool, PrivateAddresses: d.PrivateAddresses,
	}
	if d.AskEveryTool && d.Level != guard.Strict {
		form.Refuse("ask_every_tool", "Asking before every tool works only under Strict. Choose Strict, or untick it.")
	}
	for _, list := range d.Lists {
		*list.in(&profile) = list.read(&form, list.Text)
	}
	if form.Err != nil {
		return profile, form.Err
	}
	err := profile.Validate()
	fault, ok := errors.AsType[*guard.ProfileError](err)
	if !ok {
		return profile, err
	}
	for _, list := range Lists {
		if list.Field == fault.Field {
			return profile, api.Invalidf(fault.Field, "%s: %s", list.Label, fault.Message)
		}
	}
	return profile, api.Invalidf(fault.Field, "%s", fault.Message)
}
