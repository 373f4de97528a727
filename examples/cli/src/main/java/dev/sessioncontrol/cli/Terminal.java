package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The tool's streams. Text from a harness passes through here, and loses its control characters.
 */
final class Terminal {
  private final InputStream rawIn;
  private final StandardOutput rawOut;
  private final Charset charset;
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean interactive;
  private BooleanSupplier errorIsTerminal = () -> false;
  private boolean rescuesResults;
  private boolean lossReported;
  private boolean quiet;
  private @Nullable Pager pager;
  private boolean pagerFailed;

  Terminal(
      InputStream in, OutputStream out, OutputStream err, Charset charset, boolean interactive) {
    this.rawIn = in;
    this.rawOut = new StandardOutput(out);
    this.charset = charset;
    this.out = new PrintWriter(rawOut, true, charset);
    this.err = new PrintWriter(err, true, charset);
    this.interactive = interactive;
  }

  static Terminal system(Map<String, String> environment) {
    Optional<Console> console = Optional.ofNullable(System.console()).filter(Terminal::isTerminal);
    Charset charset =
        console.map(Console::charset).filter(own -> !own.equals(US_ASCII)).orElse(UTF_8);
    // Not System.out, which hides why a write failed.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    Terminal terminal = new Terminal(System.in, out, System.err, charset, console.isPresent());
    terminal.errorIsTerminal = () -> askAboutError(environment);
    return terminal;
  }

  static String printable(String text) {
    return replaceUnprintable(text, character -> " ");
  }

  private static String replaceUnprintable(String text, IntFunction<String> replacement) {
    StringBuilder safe = new StringBuilder();
    int done = 0;
    for (int i = 0; i < text.length(); i++) {
      if (Text.isUnprintable(text.charAt(i))) {
        safe.append(text, done, i).append(replacement.apply(text.charAt(i)));
        done = i + 1;
      }
    }
    return done == 0 ? text : safe.append(text, done, text.length()).toString();
  }

  boolean isInteractive() {
    return interactive;
  }

  /** Returns whether a person reads standard error, as one does behind {@code list | grep}. */
  boolean remarksReachAPerson() {
    return interactive || errorIsTerminal.getAsBoolean();
  }

  /** Returns standard input as bytes, for a protocol. */
  InputStream rawIn() {
    return rawIn;
  }

  OutputStream rawOut() {
    return rawOut;
  }

  PrintWriter out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  void json(String line) {
    // JSON escapes only the first 32 codes; the others would reach the terminal as they are.
    result(
        replaceUnprintable(line, code -> "\\u" + HexFormat.of().toHexDigits((char) code)), UTF_8);
  }

  /** Prints an object as JSON, with no escapes but those that JSON and the terminal need. */
  void json(JsonMap object) {
    json(JsonValues.write(new JsonValues.LeastEscaped(object)));
  }

  void print(String line) {
    show(printable(line));
  }

  void print(Line line) {
    show(line.toString());
  }

  /** Prints a line whose only tabs are those between its fields. */
  void printFields(List<String> fields) {
    show(String.join("\t", fields.stream().map(Terminal::printable).toList()));
  }

  boolean canPrint(String text) {
    return charset.newEncoder().canEncode(text);
  }

  void note(String line) {
    remark(printable(line));
  }

  void note(Line line) {
    remark(line.toString());
  }

  /** Prints a remark that {@code --quiet} leaves out: nothing has gone wrong. */
  void hint(String line) {
    if (!quiet) {
      note(line);
    }
  }

  void beQuiet() {
    quiet = true;
  }

  /** Returns whether hints, progress and reports of success are unwanted. */
  boolean isQuiet() {
    return quiet;
  }

  void warn(Notice notice) {
    note("warning: " + Flags.inPlaceOfSettings(notice.message()));
  }

  /** Has text go through a pager from now on, if there turns out to be more than a screen of it. */
  void startPaging(Display display, Map<String, String> environment) {
    pager = new Pager(display, environment, charset, line -> result(line, charset), err::println);
  }

  /** Waits until the pager is left. What follows is printed at once. */
  void endPaging() {
    Pager ended = pager;
    pager = null;
    if (ended != null && !ended.finish()) {
      pagerFailed = true;
      note("error: PAGER could not be run, so nothing was shown. Mend it, or use --no-pager.");
    }
  }

  /** Sends the results that standard output loses to standard error, since they tell of changes. */
  void rescueResults() {
    rescuesResults = true;
  }

  /** Returns whether standard output takes no more, be it only that its reader has left. */
  boolean outputHasEnded() {
    return rawOut.hasFailed() || (pager != null && pager.wasQuit());
  }

  /** Returns whether output was lost that somebody wanted. The first such answer says why. */
  boolean reportLostOutput() {
    Optional<String> why = rawOut.whyLost();
    if (why.isPresent() && !lossReported) {
      lossReported = true;
      note("error: Cannot write to standard output: " + why.get() + ".");
    }
    return why.isPresent() || pagerFailed;
  }

  /** Asks a question whose default answer is no. So is an interrupt. */
  boolean confirm(String question) {
    endPaging();
    err.append(question + " [y/N] ").flush();
    try {
      return Set.of("y", "yes")
          .contains(new Keyboard(this).line().strip().toLowerCase(Locale.ROOT));
    } catch (SessionControlException e) {
      err.println();
      return false;
    }
  }

  private void show(String safe) {
    if (pager == null) {
      result(safe, charset);
    } else {
      pager.print(safe);
    }
  }

  private void remark(String safe) {
    if (pager == null) {
      err.println(safe);
    } else {
      pager.note(safe);
    }
  }

  /** Never throws, so that a command goes on to its end and can tell all that it did. */
  private void result(String line, Charset encoding) {
    try {
      rawOut.write((line + System.lineSeparator()).getBytes(encoding));
    } catch (IOException e) {
      if (reportLostOutput() && rescuesResults) {
        err.println(line);
      }
    }
  }

  /** JDK 22 to 24 give a console even for redirected streams, and a method to tell. */
  private static boolean isTerminal(Console console) {
    try {
      return Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  /** Java cannot ask whether standard error is a terminal, so {@code test} does. */
  private static boolean askAboutError(Map<String, String> environment) {
    try {
      return Program.named(environment, "test")
          .map(test -> new Command(test, List.of("-t", "2"), Map.of(), null).withPathAsGiven())
          .map(test -> test.runInForeground() == 0)
          .orElse(false);
    } catch (SessionControlException e) {
      return false;
    }
  }
}
