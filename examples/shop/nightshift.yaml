# All that Nightshift needs to know about the shop. Apply it with:
#
#   export SHOP_URL=http://localhost:8090 SHOP_TOOL_SECRET=$(openssl rand -hex 32)
#   nightshift apply -f examples/shop/nightshift.yaml

tools:
  cancel_order:
    description: Cancels one of the customer's orders.
    url: {env: SHOP_URL, suffix: /tools/cancel_order}
    secret: {env: SHOP_TOOL_SECRET}
    parameters:
      type: object
      properties:
        order_id: {type: string}
      required: [order_id]
    # Cancelling twice is the same as cancelling once, so a call whose answer was lost may be sent again.
    idempotent: true

  refund:
    description: Pays back some or all of what one of the customer's orders cost.
    url: {env: SHOP_URL, suffix: /tools/refund}
    secret: {env: SHOP_TOOL_SECRET}
    parameters:
      type: object
      properties:
        order_id: {type: string}
        amount: {type: integer, minimum: 1, description: In whole dollars.}
      required: [order_id, amount]
    # These guards hold whatever the model has been told. The order must be one that the customer named, or the one that
    # a signed event is about. An order that is only mentioned somewhere in an event is not enough.
    sources:
      order_id: [request, "trigger:/order_id"]
    limits:
      # Past $100 a day for one customer, a refund waits for staff.
      - {sum: amount, max: 100, per: subject, window_seconds: 86400, on_breach: hold}
      # No order is refunded twice in a day.
      - {max: 1, by: [order_id], per: project, window_seconds: 86400}
    on_breach: refuse

agents:
  shop-desk:
    instructions: >-
      You are a shop's help desk. Asked to cancel an order, call cancel_order once with its id,
      without asking back, and report the outcome in one sentence.
    tools: [cancel_order]
    max_steps: 5
    timeout_seconds: 900

  # For a customer whose grant has the follow_ups capability: "Follow up on Friday: if order A-1004 has not shipped by then, cancel it."
  order-watch:
    instructions: You are a shop's help desk. Asked to do something later, call only schedule_follow_up.
    tools: [cancel_order, schedule_follow_up, list_follow_ups, cancel_follow_up]
    max_steps: 5
    timeout_seconds: 900

  refund-desk:
    instructions: You are a shop's help desk. Asked for a refund, call refund without asking back, and report the outcome in one sentence.
    tools: [refund]
    max_steps: 5
    timeout_seconds: 900

schedules:
  nightly-cancel:
    cron: "0 3 * * *"
    timezone: UTC
    agent: shop-desk
    query: Please cancel order A-1001.
    run_as: {subject: customer-1, capabilities: [webhook_tools]}
    required_tools: [cancel_order]
    # The demo runs it by hand. Set this to false to have it run each night.
    paused: true

# One URL for the payment provider and all customers. Applying this prints the secret that the provider signs with.
triggers:
  failed-payments:
    match: {/type: [payment.failed]}
    subject_from: /customer/id
    subject_prefix: customer-
    agent: shop-desk
    query: A payment has failed. Please cancel the order that this event names.
    run_as: {capabilities: [webhook_tools]}
    required_tools: [cancel_order]

  # The courier's events have a note, in which anybody can write anything.
  returns:
    subject_from: /customer/id
    subject_prefix: customer-
    agent: refund-desk
    query: A parcel has come back. Please refund the order and the amount that this event names.
    run_as: {capabilities: [webhook_tools]}
    required_tools: [refund]
