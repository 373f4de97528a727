package dev.sessioncontrol.server;

import static dev.sessioncontrol.internal.Checks.require;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A method that an extension adds to a server. It is defined once, and served by its name over
 * JSON-RPC and by its route over HTTP.
 *
 * <pre>{@code
 * ServerMethod.builder("notes.get", "GET", "/notes/{id}")
 *     .required("id", ParamType.TEXT)
 *     .optional("lines", ParamType.INTEGER)
 *     .build(params -> Map.of("text", read(params.text("id"), params.optionalInteger("lines"))));
 * }</pre>
 *
 * <p>Over HTTP the path's variables, the query and the body's members become one params object. A
 * param that is unknown, missing or of another type is refused before the handler runs, with a text
 * that starts {@code params do not decode}. {@code null} counts as absent.
 */
public final class ServerMethod {
  private static final Pattern NAME = Pattern.compile("\\w+(\\.\\w+)*");
  private static final Pattern PATH = Pattern.compile("(/([\\w.-]+|\\{\\w+}))+");
  private static final Set<String> VERBS = Set.of("GET", "POST", "PUT", "PATCH", "DELETE");

  /**
   * Does a method's work. It is called on many threads at once, and interrupted at close.
   * Extensions implement it, and it will keep its one abstract method.
   */
  @FunctionalInterface
  public interface Handler {
    /**
     * Returns the result, made of {@link Map}s with text keys, {@link Collection}s, strings,
     * numbers, booleans and {@code null}, which is written out.
     *
     * @throws MethodException for an error with the method's own status and code. A {@link
     *     dev.sessioncontrol.SessionControlException} is answered as the built-in methods answer
     *     it, and any other exception as an internal error.
     */
    @Nullable Object handle(Params params);
  }

  private final String name;
  private final String httpVerb;
  private final String httpPath;
  private final Map<String, ParamType> types;
  private final List<String> required;
  private final Handler handler;

  private ServerMethod(Builder builder, Handler handler) {
    this.name = builder.name;
    this.httpVerb = builder.httpVerb;
    this.httpPath = builder.httpPath;
    this.types = Map.copyOf(builder.types);
    this.required = List.copyOf(builder.required);
    this.handler = requireNonNull(handler, "handler");
  }

  /**
   * Starts a method.
   *
   * @param name words joined by dots, such as {@code notes.get}
   * @param httpVerb {@code GET}, {@code POST}, {@code PUT}, {@code PATCH} or {@code DELETE}
   * @param httpPath such as {@code /notes/{id}}, where each variable is a declared param. Where two
   *     routes fit a request, a fixed segment wins over a variable.
   */
  public static Builder builder(String name, String httpVerb, String httpPath) {
    return new Builder(name, httpVerb, httpPath);
  }

  public String name() {
    return name;
  }

  public String httpVerb() {
    return httpVerb;
  }

  public String httpPath() {
    return httpPath;
  }

  /** Checks the params and runs the handler, as a server does. A test can do with no server. */
  public @Nullable Object call(Map<String, ? extends @Nullable Object> params) {
    Map<String, Object> present = new HashMap<>();
    params.forEach(
        (key, value) -> {
          ParamType type = types.get(key);
          if (type == null) {
            throw MethodException.badParams(Text.quoted(key) + " is not a param of " + name);
          }
          if (value != null) {
            present.put(key, type.checked(key, value));
          }
        });
    for (String key : required) {
      if (!present.containsKey(key)) {
        throw MethodException.badParams(key + " is missing");
      }
    }
    return handler.handle(new Params(types, present));
  }

  /** Reads text from a path or a query as the declared type, or leaves it to be refused. */
  Object fromUrl(String key, String text) {
    return types.getOrDefault(key, ParamType.TEXT).fromUrl(text);
  }

  @Override
  public String toString() {
    return name + " (" + httpVerb + " " + httpPath + ")";
  }

  /** Declares a method's params. A faulty definition is {@code BAD_ARGUMENT}. */
  public static final class Builder {
    private final String name;
    private final String httpVerb;
    private final String httpPath;
    private final Map<String, ParamType> types = new HashMap<>();
    private final List<String> required = new ArrayList<>();

    private Builder(String name, String httpVerb, String httpPath) {
      require(NAME.matcher(name).matches(), Text.quoted(name) + " is not a method name.");
      require(VERBS.contains(httpVerb), Text.quoted(httpVerb) + " is not an HTTP verb.");
      require(PATH.matcher(httpPath).matches(), Text.quoted(httpPath) + " is not a route's path.");
      this.name = name;
      this.httpVerb = httpVerb;
      this.httpPath = httpPath;
    }

    /** Declares a param without which a call is refused. */
    public Builder required(String param, ParamType type) {
      optional(param, type);
      required.add(param);
      return this;
    }

    /** Declares a param that a call may leave out. */
    public Builder optional(String param, ParamType type) {
      require(!types.containsKey(param), name + " declares " + param + " twice.");
      types.put(param, requireNonNull(type, "type"));
      return this;
    }

    /** Returns the method. Every variable of its path must have been declared. */
    public ServerMethod build(Handler handler) {
      Pattern.compile("\\{(\\w+)}")
          .matcher(httpPath)
          .results()
          .map(variable -> variable.group(1))
          .forEach(key -> require(types.containsKey(key), name + " does not declare " + key + "."));
      return new ServerMethod(this, handler);
    }
  }
}
