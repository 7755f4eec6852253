version: 1
name: An order reads the same on the web and on the phone
steps:
  - target: { kind: web, url: "http://127.0.0.1:${BAKERY_PORT:-4310}/" }
  - type: { text: rye, into: Loaf }
  - tap: Order
  - assert_log: { id: session, pattern: 'order \d+ taken' }
  - assert_visible: { label: receipt, contains: rye loaf }
  - http:
      method: GET
      url: "http://127.0.0.1:${BAKERY_PORT:-4310}/orders"
      expect_status: 200
      expect_body_contains: ['"loaf":"rye"']

  - target: { kind: ios, app: Bakery }
  - launch: Bakery
  - type: { text: rye, into: Loaf }
  - tap: Order
  - wait_for: Receipt

  - cross_surface:
      captures:
        - { surface: web, selector: receipt, to: target/receipt.web.txt }
        - { surface: ios, to: target/receipt.ios.txt }
      response_files: [target/receipt.web.txt, target/receipt.ios.txt]
      min_similarity: 0.4
  - assert_log_clean: { id: session, deny: [Error] }
