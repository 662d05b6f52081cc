input:
  http_server:
    address: ${LISTEN}
    path: /invoices
pipeline:
  processors:
    - mapping: from "peers/invoice.blobl"
output:
  http_client:
    url: ${PARTNER}
    max_in_flight: 128
