package inbound

import (
	"errors"
	"net/http"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

var errOwnBot = errors.New("the event comes from this Slack app's own bot: to run on it, name its /event/bot_id or /event/app_id in match")

// fromOwnBot reports whether a Slack event tells of the app's own doing. An agent that answered it would answer itself
// without end. A bot's message counts as the app's own unless it names another app.
func (e Event) fromOwnBot() bool {
	if kind := e.Name(); kind == "member_joined_channel" || kind == "member_left_channel" {
		return false // it names the bot as its user, but somebody else invited or removed the bot
	}
	ownApp := e.at("/api_app_id").Str
	// An edit or a deletion has its message one level down.
	for _, message := range []string{"/event", "/event/message", "/event/previous_message"} {
		text := func(field string) string { return e.at(message + field).Str }
		isOther := func(app string) bool { return app != "" && ownApp != "" && app != ownApp }
		isBot := text("/bot_id") != "" || text("/subtype") == "bot_message"
		if isBot && !isOther(text("/app_id")) && !isOther(text("/bot_profile/app_id")) {
			return true
		}
		if user := text("/user"); user != "" && e.at("/authorizations/0/is_bot").Bool() && user == e.at("/authorizations/0/user_id").Str {
			return true
		}
	}
	return false
}

// asksForBots reports whether an event that has passed match did so by something that marks its author.
func (e Event) asksForBots(rules core.EventRules) bool {
	for place := range rules.Match {
		value, field := e.at(place), path.Base(place)
		namesAuthor := field == "bot_id" || field == "app_id" || field == "user" || strings.Contains(place, "/bot_profile/")
		if namesAuthor && value.Type != gjson.Null || field == "subtype" && value.Str == "bot_message" {
			return true
		}
	}
	return false
}

// IsSlackForm reports whether the event is a slash command or an interaction. Slack takes any answer to one but a 200
// for a failure, and shows the answer's body to the user.
func (e Event) IsSlackForm() bool { return e.signature == "slack" && e.isForm }

// IsCertificateCheck reports whether a request is Slack's test of a slash command's URL, which it does not sign.
func IsCertificateCheck(signature string, header http.Header, body []byte) bool {
	const longest = 1024
	if signature != "slack" || len(body) > longest {
		return false
	}
	fields, ok := parseForm(header, string(body))
	return ok && fields.Get("ssl_check") == "1"
}
