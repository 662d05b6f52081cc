import java.io.*;
import java.nio.file.*;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.*;

/** Warm STYLESHEET OUTPUT: transforms the file named by each line of input, in memory, and prints the nanoseconds. */
public class Warm {
  public static void main(String[] args) throws Exception {
    XsltExecutable stylesheet = new Processor(false).newXsltCompiler().compile(new StreamSource(new File(args[0])));
    var requests = new BufferedReader(new InputStreamReader(System.in));
    var output = new ByteArrayOutputStream();
    for (String file; (file = requests.readLine()) != null; ) {
      byte[] input = Files.readAllBytes(Path.of(file));
      output.reset();
      long began = System.nanoTime();
      Xslt30Transformer transformer = stylesheet.load30();
      transformer.transform(new StreamSource(new ByteArrayInputStream(input)), transformer.newSerializer(output));
      long took = System.nanoTime() - began;
      Files.write(Path.of(args[1]), output.toByteArray());
      System.out.println(took);
    }
  }
}
