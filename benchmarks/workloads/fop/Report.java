package workloads.fop;

import workloads.common.Prose;

/** A generated XSL-FO report: chapters of justified paragraphs, lists and tables, with numbered pages. */
final class Report {
    private final StringBuilder fo = new StringBuilder();
    private final Prose prose;

    private Report(int seed) {
        prose = new Prose(seed);
    }

    static String generate(int seed) {
        return new Report(seed).write();
    }

    private String write() {
        fo.append("""
                <root xmlns='http://www.w3.org/1999/XSL/Format' font-family='Times' font-size='11pt'>
                  <layout-master-set>
                    <simple-page-master master-name='a4' page-width='210mm' page-height='297mm' margin='20mm'>
                      <region-body margin-bottom='15mm'/>
                      <region-after extent='10mm'/>
                    </simple-page-master>
                  </layout-master-set>
                """);
        for (int chapter = prose.between(1, 4); chapter > 0; chapter--) {
            chapter();
        }
        return fo.append("</root>").toString();
    }

    private void chapter() {
        fo.append("""
                <page-sequence master-reference='a4'>
                  <static-content flow-name='xsl-region-after'>
                    <block text-align='center'><page-number/></block>
                  </static-content>
                  <flow flow-name='xsl-region-body'>
                """);
        for (int section = prose.between(3, 15); section > 0; section--) {
            block("font-size='14pt' font-weight='bold' space-before='12pt' keep-with-next.within-page='always'",
                    prose.words(2, 6));
            for (int part = prose.between(3, 9); part > 0; part--) {
                switch (prose.between(1, 8)) {
                    case 1 -> table();
                    case 2 -> list();
                    default -> paragraph();
                }
            }
        }
        fo.append("</flow></page-sequence>");
    }

    private void paragraph() {
        block("text-align='justify' space-before='6pt'", prose.words(20, 80)
                + " <inline font-style='italic'>" + prose.words(1, 4) + "</inline> " + prose.words(20, 80) + ".");
    }

    private void list() {
        fo.append("<list-block space-before='6pt'>");
        int items = prose.between(3, 8);
        for (int item = 1; item <= items; item++) {
            fo.append("<list-item><list-item-label end-indent='label-end()'>");
            block("", item + ".");
            fo.append("</list-item-label><list-item-body start-indent='body-start()'>");
            block("", prose.words(5, 30));
            fo.append("</list-item-body></list-item>");
        }
        fo.append("</list-block>");
    }

    private void table() {
        fo.append("<table table-layout='fixed' width='100%' space-before='6pt'>");
        fo.append("<table-column column-width='25%' number-columns-repeated='4'/><table-body>");
        for (int row = prose.between(4, 20); row > 0; row--) {
            fo.append("<table-row>");
            cell("start", prose.words(1, 3));
            cell("start", prose.words(2, 12));
            cell("end", Integer.toString(prose.between(1, 500)));
            cell("end", Integer.toString(prose.between(100, 900_000)));
            fo.append("</table-row>");
        }
        fo.append("</table-body></table>");
    }

    private void cell(String alignment, String text) {
        fo.append("<table-cell border='0.5pt solid black' padding='2pt'>");
        block("text-align='" + alignment + "'", text);
        fo.append("</table-cell>");
    }

    private void block(String attributes, String content) {
        fo.append("<block ").append(attributes).append('>').append(content).append("</block>");
    }
}
