<?xml version="1.0" encoding="UTF-8"?>
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" indent="no"/>
  <xsl:key name="section" match="section" use="@id"/>
  <xsl:key name="term" match="term" use="."/>

  <xsl:template match="/manual">
    <html>
      <head><title><xsl:value-of select="title"/></title></head>
      <body>
        <h1><xsl:value-of select="title"/></h1>
        <ol><xsl:apply-templates select="chapter" mode="contents"/></ol>
        <xsl:apply-templates select="chapter"/>
        <xsl:call-template name="index"/>
      </body>
    </html>
  </xsl:template>

  <xsl:template match="chapter" mode="contents">
    <li>
      <xsl:value-of select="title"/>
      <ol>
        <xsl:for-each select="section">
          <li><xsl:apply-templates select="." mode="link"/></li>
        </xsl:for-each>
      </ol>
    </li>
  </xsl:template>

  <xsl:template match="section" mode="link">
    <a href="#{@id}"><xsl:value-of select="title"/></a>
  </xsl:template>

  <xsl:template match="chapter | section">
    <div class="{name()}"><xsl:copy-of select="@id"/><xsl:apply-templates/></div>
  </xsl:template>

  <xsl:template match="title">
    <xsl:element name="h{count(ancestor::*)}">
      <xsl:number level="multiple" count="chapter | section" format="1.1 "/>
      <xsl:value-of select="translate(substring(., 1, 1), 'bdfghklmnprstvwz', 'BDFGHKLMNPRSTVWZ')"/>
      <xsl:value-of select="substring(., 2)"/>
    </xsl:element>
  </xsl:template>

  <xsl:template match="para"><p><xsl:apply-templates/></p></xsl:template>
  <xsl:template match="emphasis"><em><xsl:apply-templates/></em></xsl:template>
  <xsl:template match="term"><dfn><xsl:apply-templates/></dfn></xsl:template>
  <xsl:template match="see"><xsl:apply-templates select="key('section', @section)" mode="link"/></xsl:template>

  <xsl:template match="parts">
    <table>
      <xsl:for-each select="part">
        <xsl:sort select="@count * @cents" data-type="number" order="descending"/>
        <tr class="row{position() mod 2}">
          <td><xsl:value-of select="."/></td>
          <td><xsl:value-of select="@count"/></td>
          <td><xsl:value-of select="format-number(@count * @cents div 100, '#,##0.00')"/></td>
        </tr>
      </xsl:for-each>
      <tr><th>Pieces</th><th><xsl:value-of select="sum(part/@count)"/></th><th/></tr>
    </table>
  </xsl:template>

  <xsl:template name="index">
    <dl>
      <xsl:for-each select="//term[generate-id() = generate-id(key('term', .)[1])]">
        <xsl:sort select="."/>
        <dt><xsl:value-of select="."/></dt>
        <dd><xsl:apply-templates select="key('term', .)/ancestor::section" mode="link"/></dd>
      </xsl:for-each>
    </dl>
  </xsl:template>
</xsl:stylesheet>
