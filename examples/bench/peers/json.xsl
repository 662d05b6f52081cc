<!-- Saxon is fastest when it writes JSON as text. f:s escapes a string only if it has to. -->
<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:f="urn:f">
  <xsl:output method="text"/>
  <xsl:function name="f:s" as="xs:string">
    <xsl:param name="s" as="xs:string"/>
    <xsl:sequence select="if (translate($s, '&quot;\&#9;&#10;&#13;', '') eq $s) then $s
      else let $j := serialize($s, map{'method': 'json'}) return substring($j, 2, string-length($j) - 2)"/>
  </xsl:function>
</xsl:stylesheet>
