<Item>
  <number>CM-1002</number><date>2026-06-04</date><type>CR</type><po_number>0045608054</po_number>
  <ship_to_code>0160</ship_to_code><ship_to_name>Northmart Store 160</ship_to_name>
  <freight>-12.50</freight><tax>0.00</tax><total>-34.45</total>
  <Line>
    <line>1</line><sku>LMP-060</sku><upc>012345000086</upc><description>LED work lamp</description>
    <quantity>-1</quantity><unit>EA</unit><unit_price>21.9500</unit_price><amount>-21.95</amount>
  </Line>
</Item>
