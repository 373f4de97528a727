package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.internal.Text;

/** Describes a native library that its jar could not unpack into the temporary folder, or load. */
final class NativeLibrary {
  private NativeLibrary() {}

  /**
   * Returns the cause in words, and the way out.
   *
   * @param property the system property that names another folder for this library
   */
  static String whyNotLoaded(String name, String property, Throwable failure) {
    String said = String.valueOf(failure.getMessage());
    String cause =
        said.contains("failed to map segment")
            ? "no program may run there, as when it is mounted noexec"
            : Text.excerpt(said);
    return "the "
        + name
        + " library could not be loaded through Java's temporary folder ("
        + cause
        + "). Set the system property java.io.tmpdir or "
        + property
        + " to a folder that has room, and in which files can be written and run";
  }
}
