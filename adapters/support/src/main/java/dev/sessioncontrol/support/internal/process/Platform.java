package dev.sessioncontrol.support.internal.process;

/** The systems on which harnesses keep things in different places. */
public enum Platform {
  MAC,
  WINDOWS,
  UNIX;

  public static Platform current() {
    String name = System.getProperty("os.name");
    return name.startsWith("Mac") ? MAC : name.startsWith("Windows") ? WINDOWS : UNIX;
  }
}
