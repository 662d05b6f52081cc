<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:f" xmlns:p="urn:orders">
  <xsl:include href="json.xsl"/>
  <xsl:template match="/p:Orders">
    <xsl:text>[</xsl:text>
    <xsl:for-each select="p:Order">
      <xsl:if test="position() gt 1">,</xsl:if>
      <xsl:text>{"id":"</xsl:text><xsl:value-of select="f:s(@id)"/><xsl:text>","lines":[</xsl:text>
      <xsl:for-each select="p:Line">
        <xsl:if test="position() gt 1">,</xsl:if>
        <xsl:text>{"sku":"</xsl:text><xsl:value-of select="f:s(@sku)"/>
        <xsl:text>","qty":</xsl:text><xsl:value-of select="@qty"/>
        <xsl:text>,"price":</xsl:text><xsl:value-of select="@price"/><xsl:text>}</xsl:text>
      </xsl:for-each>
      <xsl:text>]}</xsl:text>
    </xsl:for-each>
    <xsl:text>]</xsl:text>
  </xsl:template>
</xsl:stylesheet>
