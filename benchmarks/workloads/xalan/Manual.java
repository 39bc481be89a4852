package workloads.xalan;

import workloads.common.Prose;

/** A generated manual: chapters of sections with paragraphs, cross-references, index terms and parts lists. */
final class Manual {
    private final StringBuilder xml = new StringBuilder();
    private final Prose prose;
    private int sections;

    private Manual(int seed) {
        prose = new Prose(seed);
    }

    static String generate(int seed) {
        return new Manual(seed).write();
    }

    private String write() {
        xml.append("<manual>");
        element("title", prose.words(3, 6));
        for (int chapter = prose.between(4, 20); chapter > 0; chapter--) {
            xml.append("<chapter>");
            element("title", prose.words(2, 5));
            for (int section = prose.between(3, 9); section > 0; section--) {
                section();
            }
            xml.append("</chapter>");
        }
        return xml.append("</manual>").toString();
    }

    private void section() {
        xml.append("<section id='s").append(++sections).append("'>");
        element("title", prose.words(2, 6));
        for (int block = prose.between(3, 10); block > 0; block--) {
            if (prose.between(1, 6) == 1) {
                parts();
            } else {
                paragraph();
            }
        }
        xml.append("</section>");
    }

    private void paragraph() {
        xml.append("<para>");
        for (int sentence = prose.between(2, 6); sentence > 0; sentence--) {
            xml.append(prose.words(6, 20)).append(' ');
            switch (prose.between(1, 5)) {
                case 1 -> element("emphasis", prose.words(1, 3));
                case 2 -> element("term", prose.word());
                case 3 -> xml.append("<see section='s").append(prose.between(1, sections)).append("'/>");
                default -> xml.append(prose.word());
            }
            xml.append(". ");
        }
        xml.append("</para>");
    }

    private void parts() {
        xml.append("<parts>");
        for (int part = prose.between(3, 12); part > 0; part--) {
            xml.append("<part count='").append(prose.between(1, 40));
            xml.append("' cents='").append(prose.between(5, 90_000)).append("'>");
            xml.append(prose.words(1, 4)).append("</part>");
        }
        xml.append("</parts>");
    }

    private void element(String name, String text) {
        xml.append('<').append(name).append('>').append(text).append("</").append(name).append('>');
    }
}
