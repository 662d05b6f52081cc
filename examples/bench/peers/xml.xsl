<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:f" exclude-result-prefixes="#all">
  <xsl:output method="xml" omit-xml-declaration="yes"/>
  <xsl:template match="/Result">
    <Lines>
      <xsl:for-each select="Row">
        <Line invoice="{InvoiceNumber[1]}" n="{position()}">
          <Sku><xsl:value-of select="lower-case(Sku[1])"/></Sku>
          <Buyer><Name><xsl:value-of select="CustomerName[1]"/></Name></Buyer>
          <Qty><xsl:value-of select="Qty[1]"/></Qty>
        </Line>
      </xsl:for-each>
    </Lines>
  </xsl:template>
</xsl:stylesheet>
