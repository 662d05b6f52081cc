<Result>
  <Row>
    <BatchDate>2026-06-05</BatchDate>
    <InvoiceNumber>INV-20455</InvoiceNumber><PoNumber>PO-7714</PoNumber><Total>3573.00</Total>
    <CustomerId>C-2201</CustomerId><CustomerName>Brams Outdoor BV</CustomerName>
    <LineNo>1</LineNo><Sku>TP-4501</Sku><Qty>40</Qty><UnitPrice>61.20</UnitPrice>
  </Row>
  <Row>
    <BatchDate>2026-06-05</BatchDate>
    <InvoiceNumber>INV-20455</InvoiceNumber><PoNumber>PO-7714</PoNumber><Total>3573.00</Total>
    <CustomerId>C-2201</CustomerId><CustomerName>Brams Outdoor BV</CustomerName>
    <LineNo>2</LineNo><Sku>HX-0090</Sku><Qty>60</Qty><UnitPrice>18.75</UnitPrice>
  </Row>
  <Row>
    <BatchDate>2026-06-05</BatchDate>
    <InvoiceNumber>INV-20456</InvoiceNumber><PoNumber>PO-7720</PoNumber><Total>612.00</Total>
    <CustomerId>C-2201</CustomerId><CustomerName>Brams Outdoor BV</CustomerName>
    <LineNo>1</LineNo><Sku>TP-4501</Sku><Qty>10</Qty><UnitPrice>61.20</UnitPrice>
  </Row>
</Result>
