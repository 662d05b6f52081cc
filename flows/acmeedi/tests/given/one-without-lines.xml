<Result>
  <Row>
    <BatchDate>2026-06-05</BatchDate>
    <InvoiceNumber>INV-20456</InvoiceNumber><PoNumber>PO-7720</PoNumber><Total>612.00</Total>
    <CustomerId>C-2201</CustomerId><CustomerName>Brams Outdoor BV</CustomerName>
    <LineNo>1</LineNo><Sku>TP-4501</Sku><Qty>10</Qty><UnitPrice>61.20</UnitPrice>
  </Row>
  <Row>
    <BatchDate>2026-06-05</BatchDate>
    <InvoiceNumber>INV-20457</InvoiceNumber><PoNumber>PO-7731</PoNumber><Total>99.00</Total>
    <CustomerId>C-2201</CustomerId><CustomerName>Brams Outdoor BV</CustomerName>
  </Row>
</Result>
