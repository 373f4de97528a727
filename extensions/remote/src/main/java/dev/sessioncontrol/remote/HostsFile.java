package dev.sessioncontrol.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.ProgramSearch;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Tilde;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A JSON file that names hosts and says how each is reached. It holds no token.
 *
 * <pre>{@code
 * {"version": 1, "hosts": [
 *   {"name": "build", "command": ["ssh", "build", "session-control", "serve", "--stdio"]},
 *   {"name": "lab", "url": "http://127.0.0.1:7880", "token_env": "LAB_TOKEN"},
 *   {"name": "box", "socket": "/run/user/1000/box.sock", "timeout_ms": 10000}]}
 * }</pre>
 *
 * <p>Its commands are run, so read only a file that the user owns, never one from a project.
 */
public final class HostsFile {
  private static final int VERSION = 1;
  private static final int LARGEST_FILE = 1024 * 1024;

  private record Host(RemoteSessionControl.Builder control, List<String> terminal) {}

  private final Path file;
  private final Map<String, String> environment;
  private final Map<String, Host> hosts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private HostsFile(Path file, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
  }

  /**
   * Reads and checks a whole file. No host is contacted, and a token is looked for only when its
   * host is, so that a missing one is the failure of that host alone.
   *
   * @param environment for tokens, for {@code ~/} in a path, and for the commands
   * @throws SessionControlException {@code BAD_ARGUMENT}, naming the file and what is wrong in it
   */
  public static HostsFile read(Path file, Map<String, String> environment) {
    HostsFile read = new HostsFile(file.toAbsolutePath(), Map.copyOf(environment));
    try {
      read.addAll(JsonObject.of(JsonValues.parse(bytes(file)), "its content"));
      return read;
    } catch (IOException e) {
      throw Checks.badArgument("The hosts file " + file + " cannot be read: " + why(e) + ".");
    } catch (MalformedJson e) {
      throw Checks.badArgument("The hosts file " + file + " cannot be used: " + e.getMessage());
    }
  }

  /** Returns the hosts' names, in order. */
  public List<String> hostIds() {
    return List.copyOf(hosts.keySet());
  }

  /**
   * Returns a new builder of one host's control, with the file's settings.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} for an id that the file lacks
   */
  public RemoteSessionControl.Builder host(String id) {
    return named(id).control().copy();
  }

  /**
   * Returns what to run here to carry a conversation on there: the host's {@code terminal} words,
   * such as {@code ssh -t build}, and then the command as one shell line. Empty if it has none.
   */
  public Optional<ResumeCommand> inTerminal(String id, ResumeCommand there) {
    List<String> words = named(id).terminal();
    if (words.isEmpty()) {
      return Optional.empty();
    }
    List<String> arguments = new ArrayList<>(words.subList(1, words.size()));
    arguments.add(there.toShellLine());
    return Optional.of(
        ResumeCommand.builder(words.get(0)).arguments(arguments).notices(there.notices()).build());
  }

  private Host named(String id) {
    Host host = hosts.get(id);
    if (host == null) {
      throw Checks.badArgument(
          file + " has no host " + Text.quoted(id) + ". It has " + Text.excerpt(hostIds() + "."));
    }
    return host;
  }

  private void addAll(JsonObject json) {
    int version = json.integer("version");
    if (version != VERSION) {
      throw new MalformedJson("it has version " + version + ", and this release reads " + VERSION);
    }
    List<JsonObject> entries = json.objects("hosts", entry -> entry);
    json.refuseOtherKeys();
    for (JsonObject entry : entries) {
      try {
        add(entry);
      } catch (MalformedJson | SessionControlException e) {
        throw new MalformedJson("host " + (hosts.size() + 1) + ": " + e.getMessage());
      }
    }
  }

  private void add(JsonObject entry) {
    String name = HostIds.checkRemote(entry.text("name").strip());
    RemoteSessionControl.Builder host = route(entry).name(name);
    entry.optionalLong("timeout_ms").map(Duration::ofMillis).ifPresent(host::timeout);
    List<String> terminal = command(entry, "terminal");
    entry.refuseOtherKeys();
    if (hosts.putIfAbsent(name, new Host(host, terminal)) != null) {
      throw new MalformedJson("the name " + Text.quoted(name) + " is taken");
    }
  }

  private RemoteSessionControl.Builder route(JsonObject entry) {
    List<String> ways =
        Stream.of("command", "socket", "url").filter(key -> entry.value(key).isPresent()).toList();
    if (ways.size() != 1) {
      throw new MalformedJson("it needs exactly one of command, socket and url");
    }
    return switch (ways.get(0)) {
      case "command" -> RemoteSessionControl.overCommand(command(entry, "command"), environment);
      case "socket" -> RemoteSessionControl.overSocket(path(entry.text("socket")));
      default ->
          RemoteSessionControl.overHttp(entry.optionalUrl("url").orElseThrow(), token(entry));
    };
  }

  private List<String> command(JsonObject entry, String key) {
    List<String> words = new ArrayList<>(entry.texts(key));
    if (!words.isEmpty() && !new ProgramSearch(environment).isBareName(words.get(0))) {
      words.set(0, path(words.get(0)).toString());
    }
    return words;
  }

  private Supplier<Credentials> token(JsonObject entry) {
    Optional<String> variable = entry.optionalText("token_env").map(String::strip);
    Optional<Path> tokenFile = entry.optionalText("token_file").map(this::path);
    if (variable.isPresent() == tokenFile.isPresent()) {
      throw new MalformedJson("a url needs either token_env or token_file");
    }
    return () ->
        Credentials.bearer(
            variable.isPresent() ? tokenIn(variable.get()) : tokenIn(tokenFile.get()));
  }

  /** The name is not repeated, in case the token itself was written there. */
  private String tokenIn(String variable) {
    String token = environment.get(variable);
    if (token == null) {
      throw Checks.badArgument("the variable that its token_env names is not set");
    }
    return token;
  }

  private static String tokenIn(Path tokenFile) {
    try {
      return new String(bytes(tokenFile), UTF_8).replace("\uFEFF", "");
    } catch (IOException e) {
      throw Checks.badArgument("its token_file cannot be read: " + why(e));
    }
  }

  /** A path starts at the user's home or at this file's folder, never at the working folder. */
  private Path path(String text) {
    String home = environment.getOrDefault("HOME", environment.get("USERPROFILE"));
    if (text.isBlank()) {
      throw new MalformedJson("a path is empty");
    }
    try {
      return Tilde.belowHome(text)
          .flatMap(below -> Optional.ofNullable(home).map(folder -> Path.of(folder, below)))
          .orElseGet(() -> file.resolveSibling(text));
    } catch (InvalidPathException e) {
      throw new MalformedJson(Text.quoted(text) + " is not a path");
    }
  }

  private static byte[] bytes(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
      if (bytes.length > LARGEST_FILE) {
        throw new IOException("it is larger than 1 MiB");
      }
      return bytes;
    }
  }

  private static String why(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "it does not exist";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }
}
