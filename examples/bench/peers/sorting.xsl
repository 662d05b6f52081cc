<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:f">
  <xsl:include href="json.xsl"/>
  <xsl:template match="/Result">
    <xsl:text>[</xsl:text>
    <xsl:for-each select="Row">
      <xsl:sort select="xs:decimal(Qty[1]) * xs:decimal(UnitPrice[1])" order="descending"/>
      <xsl:sort select="string(Sku[1])"/>
      <xsl:if test="position() gt 1">,</xsl:if>
      <xsl:text>{"sku":"</xsl:text><xsl:value-of select="f:s(Sku[1])"/>
      <xsl:text>","gross":</xsl:text><xsl:value-of select="round(xs:decimal(Qty[1]) * xs:decimal(UnitPrice[1]) * 1.21, 2)"/><xsl:text>}</xsl:text>
    </xsl:for-each>
    <xsl:text>]</xsl:text>
  </xsl:template>
</xsl:stylesheet>
