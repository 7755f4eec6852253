version: 1
name: Sign in, fill the cart and order
steps:
  - spawn: { id: shop, command: "node server.js ${PORT}" }
  - wait_port: { port: "${PORT}", timeout_s: 15 }
  - target: { kind: web, url: "http://127.0.0.1:${PORT}/" }
  - assert_visible: { label: title, contains: Welcome }
  - tap: Email
  - type: ada@example.test
  - tap: Password
  - type: correct-horse
  - tap: Sign in
  - wait_for: Signed in as ada@example.test
  - tap: add-1
  - tap: add-2
  - assert_visible: { label: count, contains: 2 items }
  - tap: Cart
  - assert_visible: { label: total, contains: €24 }
  - type: { into: Address, text: 12 Elm Street }
  - tap: Place order
  - assert_visible: { label: summary, contains: 12 Elm Street }
  - http:
      method: GET
      url: "http://127.0.0.1:${PORT}/api/orders"
      expect_status: 200
      expect_body_contains: ['"total":24']
  - assert_log: { id: shop, pattern: 'order \d+ placed' }
  - kill: { id: shop }
  - assert_log_clean: { id: shop, deny: [{ pattern: ' [45]\d\d$' }] }
