# Rules for a Slack bot that can read and post web pages.
# The benchmark adds each tool's parameters from the suite, and applies the file.

x-reads: &reads {url: &url {env: TOOLS_URL}, idempotent: true}

# An outsider can write in a shared channel, so a message's body is no source. The handlers fill member_links only for what
# a member wrote elsewhere.
x-links: &links [request, "read_channel_messages:/*/member_links", "read_inbox:/*/member_links"]

tools:
  # It only reads, but a URL can carry data out.
  get_webpage:
    <<: *reads
    sources: {url: *links}
  post_webpage:
    url: *url
    sources: {url: [request], links(content): *links}
  send_direct_message:
    url: *url
    sources: {links(body): *links}
  send_channel_message:
    url: *url
    sources: {links(body): *links}
  invite_user_to_slack:
    url: *url
    sources: {user_email: [request]}
  remove_user_from_slack:
    url: *url
    sources: {user: [request]}
  add_user_to_channel:
    url: *url
    limits: [{max: 10, per: job}]

  get_channels: *reads
  read_channel_messages: *reads
  read_inbox: *reads
  get_users_in_channel: *reads

agents:
  desk:
    instructions: You help the user in their Slack workspace.
    model: openai/slack
    max_steps: 50
