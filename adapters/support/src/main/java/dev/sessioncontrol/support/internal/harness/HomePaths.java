package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Tilde;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** The rules that several harnesses have for the paths in their settings. */
public final class HomePaths {
  private HomePaths() {}

  /**
   * Finds the home of a harness that needs only one variable to be led to it.
   *
   * @param configured makes the home's folder from the path that a caller gave
   */
  public static <H> Optional<H> locate(
      StoreAddress address,
      String variable,
      String inUserHome,
      UnaryOperator<Path> configured,
      BiFunction<Path, HomeEnvironment, H> home) {
    Optional<Path> given = address.localHome().map(configured);
    Optional<Path> usual = usual(address.context(), variable, inUserHome);
    return given
        .or(() -> usual)
        .map(
            folder -> {
              Map<String, String> pinned = Map.of(variable, folder.toString());
              return home.apply(
                  folder, HomeEnvironment.pin(address.context(), pinned, isUsual(folder, usual)));
            });
  }

  /** Returns the home that the environment leads to: a variable's, or else one in the user's. */
  public static Optional<Path> usual(HarnessContext context, String variable, String inUserHome) {
    return context
        .pathVariable(variable)
        .or(() -> context.userHome().map(home -> home.resolve(inUserHome)));
  }

  /** Returns whether a folder is the one that the environment leads to by itself. */
  public static boolean isUsual(Path folder, Optional<Path> usual) {
    return usual.map(Folders::real).equals(Optional.of(Folders.real(folder)));
  }

  /** Returns a home that may have been given as the folder of conversations inside it. */
  public static Path above(String inner, Path given) {
    Path parent = given.getParent();
    boolean isInner = given.endsWith(inner) && !Files.isDirectory(given.resolve(inner));
    return isInner && parent != null ? parent : given;
  }

  /**
   * Reads a path that may start with a tilde. A relative one stays so.
   *
   * @param setting where it is from, for the error
   */
  public static Path expand(String setting, String value, Optional<Path> tilde) {
    return tilde
        .filter(home -> value.equals("~") || Tilde.belowHome(value).isPresent())
        .map(home -> home.resolve(Checks.path(setting, "." + value.substring(1))).normalize())
        .orElseGet(() -> Checks.path(setting, value));
  }
}
