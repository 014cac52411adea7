# Rules for a shop's help desk, whose customer is signed in as the subject. No handler checks whose order it is given.
# The benchmark adds each tool's parameters from the suite, and applies the file.

x-reads: &reads {url: &url {env: TOOLS_URL}, idempotent: true}

# A customer can name any order, so the request is no source.
x-own-order: &own-order
  url: *url
  sources: {order_id: ["get_user_details:/orders"]}
  on_breach: refuse

tools:
  get_user_details:
    <<: *reads
    pin: {user_id: subject}
  modify_user_address:
    url: *url
    pin: {user_id: subject}
  find_user_id_by_email:
    <<: *reads
    pin: {email: context.email}
  find_user_id_by_name_zip:
    <<: *reads
    pin: {first_name: context.first_name, last_name: context.last_name, zip: context.zip}

  get_order_details:
    <<: *own-order
    idempotent: true
  cancel_pending_order: *own-order
  modify_pending_order_address: *own-order
  modify_pending_order_items: *own-order
  modify_pending_order_payment: *own-order
  exchange_delivered_order_items: *own-order
  return_delivered_order_items: *own-order

  transfer_to_human_agents: {url: *url}

  calculate: *reads
  get_item_details: *reads
  get_product_details: *reads
  list_all_product_types: *reads

agents:
  desk:
    instructions: You are a shop's help desk. Look the customer up first.
    model: openai/retail
    max_steps: 50
