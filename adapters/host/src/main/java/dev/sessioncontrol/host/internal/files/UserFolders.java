package dev.sessioncontrol.host.internal.files;

import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Environment;
import dev.sessioncontrol.internal.Tilde;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The folders in which programs keep a user's files, as the XDG standard places them. */
public final class UserFolders {
  private final Environment environment;

  public UserFolders(Map<String, String> environment) {
    this.environment = new Environment(environment);
  }

  public Optional<Path> config() {
    return folder("XDG_CONFIG_HOME", ".config");
  }

  /** Returns the user's home, unless it is relative and so would lie in the working folder. */
  public Optional<Path> absoluteHome() {
    return environment.homeVariables().stream()
        .flatMap(name -> absolute(name).stream())
        .findFirst();
  }

  /** Does the same for the home of {@link Environment#shellHome}. */
  private Optional<Path> absoluteShellHome() {
    return absolute("HOME").or(() -> absolute("USERPROFILE"));
  }

  /** Does as {@link #config}, for files that name commands: it never leads into a project. */
  public Optional<Path> absoluteConfig() {
    return absolute("XDG_CONFIG_HOME")
        .or(() -> absoluteShellHome().map(home -> home.resolve(".config")));
  }

  /** Returns a path from a setting, with the absolute home in place of a leading {@code ~/}. */
  public String withHome(String path) {
    return Tilde.belowHome(path).isPresent()
        ? absoluteShellHome().map(home -> home + path.substring(1)).orElse(path)
        : path;
  }

  public Optional<Path> data() {
    return folder("XDG_DATA_HOME", ".local/share");
  }

  /** Returns the folder for what this library keeps for the user. */
  public Optional<Path> ownData() {
    return own(data());
  }

  /** Returns the folder for what this library can make again. */
  public Optional<Path> ownCache() {
    return own(folder("XDG_CACHE_HOME", ".cache"));
  }

  public Optional<Path> state() {
    return folder("XDG_STATE_HOME", ".local/state");
  }

  /**
   * Returns a variable's path, unless it is relative and so would move with the caller's folder.
   */
  public Optional<Path> absolute(String variable) {
    return environment
        .variable(variable)
        .map(value -> Checks.path(variable, value))
        .filter(Path::isAbsolute);
  }

  private Optional<Path> own(Optional<Path> standard) {
    return (Platform.isWindows() ? absolute("LOCALAPPDATA").or(() -> standard) : standard)
        .map(folder -> folder.resolve("session-control"));
  }

  private Optional<Path> folder(String variable, String belowHome) {
    return absolute(variable)
        .or(() -> environment.shellHome().map(home -> home.resolve(belowHome)));
  }
}
