<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:f" xmlns:p="urn:orders">
  <xsl:include href="json.xsl"/>
  <xsl:key name="customer" match="p:Customer" use="@id"/>
  <xsl:key name="product" match="p:Product" use="@sku"/>
  <xsl:template match="/p:Orders">
    <xsl:text>[</xsl:text>
    <xsl:for-each select="p:Order">
      <xsl:if test="position() gt 1">,</xsl:if>
      <xsl:text>{"id":"</xsl:text><xsl:value-of select="f:s(@id)"/>
      <xsl:text>","customer":"</xsl:text><xsl:value-of select="f:s(key('customer', @customer)[1]/p:Name[1])"/><xsl:text>","products":[</xsl:text>
      <xsl:for-each select="p:Line">
        <xsl:if test="position() gt 1">,</xsl:if>
        <xsl:text>"</xsl:text><xsl:value-of select="f:s(key('product', @sku)[1])"/><xsl:text>"</xsl:text>
      </xsl:for-each>
      <xsl:text>]}</xsl:text>
    </xsl:for-each>
    <xsl:text>]</xsl:text>
  </xsl:template>
</xsl:stylesheet>
