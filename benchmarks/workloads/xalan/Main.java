package workloads.xalan;

import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.transform.Templates;
import javax.xml.transform.TransformerException;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import org.apache.xalan.processor.TransformerFactoryImpl;
import workloads.common.Checksum;
import workloads.common.Driver;
import workloads.common.Parallel;
import workloads.common.Resources;

/** Four threads turn XML manuals into HTML with one shared stylesheet. */
public final class Main {
    private static final int TRANSFORMS = 1_450;
    private static final int MANUALS = 24;

    private Main() {
    }

    public static void main(String[] args) throws Exception {
        Driver.run("xalan", args, Main::publish);
    }

    private static long publish(double scale) throws Exception {
        String xsl = Resources.text(Main.class, "html.xsl");
        Templates stylesheet = new TransformerFactoryImpl().newTemplates(source(xsl));
        List<String> manuals = IntStream.range(0, MANUALS).mapToObj(Manual::generate).toList();
        return Parallel.sum(Driver.scaled(TRANSFORMS, scale),
                number -> transform(stylesheet, manuals.get(number % MANUALS)));
    }

    private static long transform(Templates stylesheet, String manual) throws TransformerException {
        StringWriter html = new StringWriter();
        stylesheet.newTransformer().transform(source(manual), new StreamResult(html));
        return new Checksum().add(html.toString()).value();
    }

    private static StreamSource source(String xml) {
        return new StreamSource(new StringReader(xml));
    }
}
