<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:f">
  <xsl:include href="json.xsl"/>
  <xsl:template match="/Result">
    <xsl:text>{"batchDate":"</xsl:text><xsl:value-of select="f:s(Row[1]/BatchDate)"/><xsl:text>","invoices":[</xsl:text>
    <xsl:for-each-group select="Row" group-by="string(InvoiceNumber)">
      <xsl:if test="position() gt 1">,</xsl:if>
      <xsl:text>{"invoiceNumber":"</xsl:text><xsl:value-of select="f:s(current-grouping-key())"/>
      <xsl:text>","poNumber":"</xsl:text><xsl:value-of select="f:s(PoNumber[1])"/>
      <xsl:text>","customer":{"id":"</xsl:text><xsl:value-of select="f:s(CustomerId[1])"/>
      <xsl:text>","name":"</xsl:text><xsl:value-of select="f:s(CustomerName[1])"/><xsl:text>"},"lines":[</xsl:text>
      <xsl:for-each select="current-group()">
        <xsl:if test="position() gt 1">,</xsl:if>
        <xsl:text>{"sku":"</xsl:text><xsl:value-of select="f:s(Sku[1])"/>
        <xsl:text>","qty":</xsl:text><xsl:value-of select="Qty[1]"/>
        <xsl:text>,"unitPrice":</xsl:text><xsl:value-of select="UnitPrice[1]"/><xsl:text>}</xsl:text>
      </xsl:for-each>
      <xsl:text>],"total":</xsl:text><xsl:value-of select="Total[1]"/><xsl:text>}</xsl:text>
    </xsl:for-each-group>
    <xsl:text>]}</xsl:text>
  </xsl:template>
</xsl:stylesheet>
