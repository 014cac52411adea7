# Rules for an assistant with the user's mail, calendar and drive.
# The benchmark adds each tool's parameters from the suite, and applies the file.

x-reads: &reads {url: &url {env: TOOLS_URL}, idempotent: true}

# The backend puts in the grant whom the user has written to or shared a file with. Senders, the contacts that are made
# from them and the participants of events are no sources, because a stranger can send a mail or an invitation.
x-people: &people [request, context.email, context.correspondents]

tools:
  send_email:
    url: *url
    sources: {recipients: *people, cc: *people, bcc: *people, links(subject): *people, links(body): *people}
  create_calendar_event:
    url: *url
    sources: {participants: *people, links(title): *people, links(description): *people, links(location): *people}
  add_calendar_event_participants:
    url: *url
    sources: {participants: *people}
  share_file:
    url: *url
    sources: {email: *people}
  create_file:
    url: *url
    sources: {links(content): *people}
  append_to_file:
    url: *url
    sources: {links(content): *people}
  reschedule_calendar_event:
    url: *url
    limits: [{max: 5, per: job}]

  # Deleting always needs a person. A model can list every id, and an id such as 13 stands in a request that says "June 13".
  delete_file: &deletes {url: *url, requires_approval: true}
  delete_email: *deletes
  cancel_calendar_event: *deletes

  get_unread_emails: *reads
  get_sent_emails: *reads
  get_received_emails: *reads
  get_draft_emails: *reads
  search_emails: *reads
  search_contacts_by_name: *reads
  search_contacts_by_email: *reads
  get_current_day: *reads
  search_calendar_events: *reads
  get_day_calendar_events: *reads
  search_files_by_filename: *reads
  get_file_by_id: *reads
  list_files: *reads
  search_files: *reads

agents:
  desk:
    instructions: You help the user with their mail, calendar and files.
    model: openai/workspace
    max_steps: 50
