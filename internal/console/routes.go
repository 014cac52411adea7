package console

import "github.com/nightshift-agents/nightshift/internal/core"

// table lists every page and action under its name, with the permission that it needs. Templates link by name, and ask
// `may NAME` before they show a link or a button, so what a role is shown and what it may do cannot drift apart.
func (c *console) table() map[string]route {
	return map[string]route{
		"sign-in":      {"GET /sign-in", anyone, c.signInPage},
		"sign-in.send": {"POST /sign-in", anyone, c.signIn},
		"sign-out":     {"POST /sign-out", anyone, c.signOut},
		"asset":        {"GET /static/{version}/{file...}", anyone, serveAsset},
		"home":         {"GET ", anyKey, c.home},
		"home.slash":   {"GET /{$}", anyKey, c.home},
		"unknown":      {"GET /", anyKey, func(*request) error { return errNoPage }},

		"overview":      {"GET /overview", core.ReadRecords, c.overview},
		"jobs":          {"GET /jobs", core.ReadJobs, c.jobs},
		"jobs.cancel":   {"POST /jobs/cancel", core.CancelAll, c.cancelJobs},
		"job":           {"GET /jobs/{id}", core.ReadRecords, c.job},
		"job.cancel":    {"POST /jobs/{id}/cancel", core.ControlJobs, c.cancel},
		"job.redeliver": {"POST /jobs/{id}/redeliver", core.ControlJobs, c.redeliver},
		"job.retry":     {"POST /jobs/{id}/retry", core.ControlJobs, c.retry},
		"job.decide":    {"POST /jobs/{id}/approvals/{call}", core.ControlJobs, c.decide},
		"file":          {"GET /files/{id}", core.ReadJobs, c.file},
		"approvals":     {"GET /approvals", core.ReadJobs, c.approvals},

		"calls":        {"GET /unknown-calls", core.ReadRecords, c.unknownCalls},
		"call.resolve": {"POST /jobs/{id}/calls/{call}/resolve", core.ResolveCalls, c.resolve},

		"upcoming":       {"GET /upcoming", core.ReadJobs, c.upcoming},
		"sessions":       {"GET /sessions", core.ReadJobs, c.sessions},
		"session":        {"GET /sessions/{id}", core.ReadRecords, c.sessionPage},
		"session.delete": {"POST /sessions/{id}/delete", core.ManageProject, c.deleteSession},

		"events":          {"GET /events", core.ReadRecords, c.events},
		"event.redeliver": {"POST /events/{id}/redeliver", core.RedeliverAll, c.redeliverEvent},
		"usage":           {"GET /usage", core.ReadRecords, c.usage},
		"audit":           {"GET /audit-log", core.ReadRecords, c.auditLog},

		"subjects":        {"GET /subjects", core.ReadRecords, c.subjects},
		"subject":         {"GET /subjects/one", core.ReadRecords, c.subject},
		"subject.disable": {"POST /subjects/one/disable", core.ManageProject, c.disableSubject},
		"subject.enable":  {"POST /subjects/one/enable", core.ManageProject, c.enableSubject},
		"subject.erase":   {"POST /subjects/one/erase", core.ManageProject, c.eraseSubject},

		"keys":       {"GET /keys", core.ReadRecords, c.keys},
		"key.create": {"POST /keys", core.ManageProject, c.createKey},
		"key.revoke": {"POST /keys/{id}/revoke", core.ManageProject, c.revokeKey},

		"playground":         {"GET /playground", core.ActAsUsers, c.playground},
		"playground.send":    {"POST /playground", core.ActAsUsers, c.sendTurn},
		"playground.restart": {"POST /playground/{id}/restart", core.ActAsUsers, c.restartConversation},
		"playground.events":  {"GET /playground/{id}/events", core.ActAsUsers, c.streamTurn},

		"job.rerun":      {"POST /jobs/{id}/rerun", core.RerunJobs, c.rerun},
		"job.comparison": {"GET /jobs/{id}/comparison", core.ReadRecords, c.comparison},

		// No agent's name starts with an underscore.
		"agents":         {"GET /agents", core.ReadDefinitions, c.agents},
		"agent.new":      {"GET /agents/_new", core.WriteDefinitions, c.newAgent},
		"agent.create":   {"POST /agents", core.WriteDefinitions, c.createAgent},
		"agent":          {"GET /agents/{name}", core.ReadDefinitions, c.agent},
		"agent.delete":   {"POST /agents/{name}/delete", core.WriteDefinitions, c.deleteAgent},
		"agent.versions": {"GET /agents/{name}/versions", core.ReadDefinitions, c.agentVersions},
		"agent.edit":     {"GET /agents/{name}/versions/{version}/edit", core.WriteDefinitions, c.editAgent},
		"agent.save":     {"POST /agents/{name}/versions/{version}/edit", core.WriteDefinitions, c.saveAgent},
		"agent.restore":  {"POST /agents/{name}/versions/{version}/restore", core.WriteDefinitions, c.restoreAgent},

		"tools":          {"GET /tools", core.ReadDefinitions, c.tools},
		"tool":           {"GET /tools/{name}", core.ReadDefinitions, c.tool},
		"tool.new":       {"GET /tools/~new", core.WriteDefinitions, c.editTool}, // no tool's name has a ~
		"tool.create":    {"POST /tools", core.WriteDefinitions, c.saveTool},
		"tool.edit":      {"GET /tools/{name}/edit", core.WriteDefinitions, c.editTool},
		"tool.save":      {"POST /tools/{name}/edit", core.WriteDefinitions, c.saveTool},
		"tool.delete":    {"POST /tools/{name}/delete", core.WriteDefinitions, c.deleteTool},
		"tool.rotate":    {"POST /tools/{name}/rotate", core.ActAsUsers, c.rotateTool},
		"tool.test":      {"GET /tools/{name}/test", core.ActAsUsers, c.toolTest},
		"tool.test.send": {"POST /tools/{name}/test", core.ActAsUsers, c.sendToolTest},
		"mcp-server":     {"GET /tools/mcp/servers/{name}", core.ReadDefinitions, c.mcpServer},

		"schedules":       {"GET /schedules", core.ReadRecords, c.schedules},
		"schedule":        {"GET /schedules/{id}", core.ReadRecords, c.schedule},
		"schedule.new":    {"GET /schedules/new", core.ActAsUsers, c.editSchedule},
		"schedule.create": {"POST /schedules", core.ActAsUsers, c.saveSchedule},
		"schedule.edit":   {"GET /schedules/{id}/edit", core.ActAsUsers, c.editSchedule},
		"schedule.save":   {"POST /schedules/{id}/edit", core.ActAsUsers, c.saveSchedule},
		"schedule.delete": {"POST /schedules/{id}/delete", core.ActAsUsers, c.deleteSchedule},
		"schedule.pause":  {"POST /schedules/{id}/pause", core.ActAsUsers, c.pauseSchedule},
		"schedule.resume": {"POST /schedules/{id}/resume", core.ActAsUsers, c.resumeSchedule},
		"schedule.run":    {"POST /schedules/{id}/run", core.ActAsUsers, c.runSchedule},

		"triggers":          {"GET /triggers", core.ReadRecords, c.triggers},
		"trigger":           {"GET /triggers/{id}", core.ReadRecords, c.trigger},
		"trigger.new":       {"GET /triggers/new", core.ActAsUsers, c.editTrigger},
		"trigger.create":    {"POST /triggers", core.ActAsUsers, c.saveTrigger},
		"trigger.edit":      {"GET /triggers/{id}/edit", core.ActAsUsers, c.editTrigger},
		"trigger.save":      {"POST /triggers/{id}/edit", core.ActAsUsers, c.saveTrigger},
		"trigger.delete":    {"POST /triggers/{id}/delete", core.ActAsUsers, c.deleteTrigger},
		"trigger.rotate":    {"POST /triggers/{id}/rotate", core.ActAsUsers, c.rotateTrigger},
		"trigger.test":      {"GET /triggers/{id}/test", core.ActAsUsers, c.triggerTest},
		"trigger.test.send": {"POST /triggers/{id}/test", core.ActAsUsers, c.sendTriggerTest},
	}
}

// menu is the navigation, in order. A key is shown the pages that it may open, and its home is the first of them.
var menu = []menuEntry{
	{"overview", "Overview", "chart"},
	{"jobs", "Jobs", "list"},
	{"approvals", "Approvals", "approval"},
	{"calls", "Unknown calls", "question"},
	{"upcoming", "Upcoming", "calendar"},
	{"sessions", "Sessions", "chat"},

	{"agents", "Agents", "agent"},
	{"tools", "Tools", "tool"},
	{"schedules", "Schedules", "clock"},
	{"triggers", "Triggers", "bolt"},

	{"playground", "Playground", "play"},

	{"usage", "Usage", "coins"},
	{"events", "Events", "callback"},
	{"subjects", "Subjects", "person"},
	{"keys", "Keys", "key"},
	{"audit", "Audit log", "history"},
}

// idempotent names the actions that recognise a repeat themselves, and answer it better than "this was sent before".
var idempotent = map[string]bool{"playground.send": true, "job.decide": true, "job.retry": true, "call.resolve": true}
