<Item>
  <number>INV-1001</number><date>2026-06-03</date><type>DI</type><po_number>0045608054</po_number>
  <ship_to_code>0160</ship_to_code><ship_to_name>Northmart Store 160</ship_to_name>
  <freight>12.50</freight><tax>3.73</tax><total>62.81</total>
  <Line>
    <line>1</line><sku>LMP-060</sku><upc>012345000086</upc><description>LED work lamp</description>
    <quantity>2</quantity><unit>EA</unit><unit_price>21.9500</unit_price><amount>43.90</amount>
  </Line>
  <Line>
    <line>2</line><sku>BLT-0375</sku><upc/><description/>
    <quantity>21</quantity><unit>EA</unit><unit_price>0.1275</unit_price><amount>2.68</amount>
  </Line>
</Item>
