package dev.sessioncontrol.host.internal.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses.Exit;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.spi.Deadline;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The processes as {@code ps} and {@code lsof} show them, for macOS. It uses only options that both
 * macOS's and Linux's versions have. A program that is missing, slow or complains tells nothing.
 */
public final class ToolTable implements ProcessTable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int LONGEST_ANSWER = 8 << 20;
  private static final String ROOT = "0";
  private static final Pattern ID = Pattern.compile("\\d{1,10}");
  private static final Pattern ID_AND_NAME = Pattern.compile(" *(\\d{1,10}) +(?:[./].*/|/)?(.+)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|[\\\\bfnrt])");

  private final @Nullable Path ps;
  private final @Nullable Path lsof;
  private final Duration patience;
  private @Nullable Map<Long, String> names;

  /** Takes the two programs, of which either may be missing, and how long each run may take. */
  public ToolTable(@Nullable Path ps, @Nullable Path lsof, Duration patience) {
    this.ps = ps;
    this.lsof = lsof;
    this.patience = patience;
  }

  /** Uses the system's own programs, never ones on a {@code PATH}. Windows has neither. */
  static ToolTable ofSystem() {
    return new ToolTable(installed("ps"), installed("lsof"), PATIENCE);
  }

  static @Nullable Path installed(String name) {
    return Stream.of("/bin", "/usr/bin", "/usr/sbin")
        .map(folder -> Path.of(folder, name))
        .filter(program -> !Platform.isWindows() && Files.isExecutable(program))
        .findFirst()
        .orElse(null);
  }

  @Override
  public boolean isZombie(long pid) {
    return column(pid, "state").filter(state -> state.matches("[ZX].*")).isPresent();
  }

  /** Asks for all names at once, since callers go through every process. macOS gives paths. */
  @Override
  public synchronized Optional<String> name(long pid) {
    if (names == null) {
      names =
          answer(ps, "-A", "-ww", "-o", "pid=", "-o", "comm=").stream()
              .flatMap(List::stream)
              .map(ID_AND_NAME::matcher)
              .filter(Matcher::matches)
              .collect(
                  toMap(
                      line -> Long.valueOf(line.group(1)),
                      line -> line.group(2).strip(),
                      (first, second) -> first));
    }
    return Optional.ofNullable(names.get(pid));
  }

  /**
   * Takes only a folder that is there. In place of a name {@code lsof} may print why it has none,
   * and its escapes cannot always be told from a name's own backslashes.
   */
  @Override
  public Optional<String> folder(long pid) {
    return fieldOfFolder(pid, "n").stream()
        .flatMap(name -> Stream.of(unescaped(name), name))
        .filter(name -> new File(name).isAbsolute() && new File(name).isDirectory())
        .findFirst();
  }

  @Override
  public Optional<String> group(long pid) {
    return column(pid, "pgid").filter(ID.asMatchPredicate());
  }

  /** Returns all that have it open, since {@code lsof} shows no locks on macOS. */
  @Override
  public Optional<Set<Long>> holders(Path file) {
    if (!seesUsersOf(file)) {
      return Optional.empty();
    }
    return answer(lsof, "-w", "-t", "--", file.toAbsolutePath().toString())
        .filter(lines -> lines.stream().allMatch(ID.asMatchPredicate()))
        .map(lines -> lines.stream().map(Long::valueOf).collect(toSet()));
  }

  /**
   * Returns whether silence would mean that nobody has the file open. {@code lsof} is as silent
   * about processes that it may not look at: in a sandbox all, and else those of other users. So it
   * must see this process, and that must be the file's owner's or root's.
   */
  private boolean seesUsersOf(Path file) {
    try {
      String owner = Integer.toUnsignedString((Integer) Files.getAttribute(file, "unix:uid"));
      return fieldOfFolder(ProcessHandle.current().pid(), "u")
          .filter(user -> user.equals(owner) || user.equals(ROOT))
          .isPresent();
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  private Optional<String> column(long pid, String keyword) {
    return answer(ps, "-o", keyword + "=", "-p", Long.toString(pid))
        .filter(lines -> lines.size() == 1)
        .map(lines -> lines.get(0).strip());
  }

  /** Returns one field of what {@code lsof} says of a process and its working folder. */
  private Optional<String> fieldOfFolder(long pid, String letter) {
    return answer(lsof, "-w", "-a", "-p", Long.toString(pid), "-d", "cwd", "-F", letter).stream()
        .flatMap(List::stream)
        .filter(line -> line.startsWith(letter))
        .map(line -> line.substring(1))
        .findFirst();
  }

  /** With no locale, {@code lsof} writes each byte that is not plain ASCII as an escape. */
  private static String unescaped(String name) {
    String bytes =
        ESCAPE
            .matcher(new String(name.getBytes(UTF_8), ISO_8859_1))
            .replaceAll(escape -> Matcher.quoteReplacement(meaningOf(escape.group(1))));
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  private static String meaningOf(String escape) {
    return escape.startsWith("x")
        ? Character.toString(Integer.parseInt(escape.substring(1), 16))
        : ("\\" + escape).translateEscapes();
  }

  /**
   * Returns the lines that a program prints. Both exit with 1 if they find nothing and also if they
   * fail, so only a complaint tells the two apart.
   */
  private Optional<List<String>> answer(@Nullable Path program, String... arguments) {
    if (program == null) {
      return Optional.empty();
    }
    Command command =
        new Command(new Program(program, program.toString()), List.of(arguments), Map.of(), null);
    try (ChildProcesses processes = new ChildProcesses()) {
      Exit exit =
          Interrupts.putAside(
              () -> processes.run(command, new byte[0], LONGEST_ANSWER, Deadline.after(patience)));
      return (exit.code() == 0 || exit.code() == 1) && exit.stderr().isBlank()
          ? Optional.of(exit.stdout().lines().toList())
          : Optional.empty();
    } catch (SessionControlException e) {
      Log.debug("No answer from " + program, e);
      return Optional.empty();
    }
  }
}
