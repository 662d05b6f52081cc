<Orders date="2026-06-05">
  <Customer id="C1"><Name>Brams &amp; Zoon</Name><Country>NL</Country></Customer>
  <Customer id="C2"><Name>Müller "Süd" GmbH</Name><Country>DE</Country></Customer>
  <Order id="A-7" customer="C2" status="open">
    <Date>2026-01-31</Date>
    <Line><Sku>tp-4501</Sku><Qty>40</Qty><Price>61.20</Price><Unit>EA</Unit></Line>
    <Line><Sku>ks-0099</Sku><Qty>3</Qty><Price>19.99</Price><Unit>CA</Unit></Line>
    <Note>  Leave at   <b>dock 4</b> &lt;rear&gt; </Note>
  </Order>
  <!-- rush -->
  <Order id="A-10" customer="C1" status="held">
    <Date>2025-12-24</Date>
    <Freight>12.50</Freight>
    <Line><Sku>tp-4501</Sku><Qty>9</Qty><Price>0.125</Price><Unit>EA</Unit></Line>
  </Order>
  <Order id="A-9" customer="C2" status="open">
    <Date>2026-03-01</Date>
    <Line><Sku>zz-1000</Sku><Qty>100</Qty><Price>1234.50</Price><Unit>LB</Unit></Line>
    <Line><Sku>ks-0099</Sku><Qty>3</Qty><Price>18.00</Price><Unit>CA</Unit></Line>
  </Order>
</Orders>
