<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:f">
  <xsl:include href="json.xsl"/>
  <xsl:template match="/Parts">
    <xsl:text>[</xsl:text><xsl:apply-templates select="Part"/><xsl:text>]</xsl:text>
  </xsl:template>
  <xsl:template match="Part">
    <xsl:param name="above" as="xs:integer" select="0"/>
    <xsl:variable name="weight" as="xs:integer" select="$above + xs:integer(@weight)"/>
    <xsl:if test="position() gt 1">,</xsl:if>
    <xsl:text>{"id":"</xsl:text><xsl:value-of select="f:s(Id[1])"/>
    <xsl:text>","weight":</xsl:text><xsl:value-of select="$weight"/><xsl:text>,"parts":[</xsl:text>
    <xsl:apply-templates select="Part"><xsl:with-param name="above" select="$weight"/></xsl:apply-templates>
    <xsl:text>]}</xsl:text>
  </xsl:template>
</xsl:stylesheet>
