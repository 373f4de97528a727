package dev.sessioncontrol.server;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.server.internal.HttpGate;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Where HTTP is served, and who is let in. There is no way to do without the token. */
public final class HttpBinding {
  private static final int SHORTEST_TOKEN = 16;

  private final InetSocketAddress address;
  private final HttpGate gate;

  private HttpBinding(InetSocketAddress address, HttpGate gate) {
    this.address = address;
    this.gate = gate;
  }

  /**
   * Starts a binding.
   *
   * @param token what callers send as {@code Authorization: Bearer}: at least 16 characters of
   *     printable ASCII
   */
  public static Builder builder(InetSocketAddress address, String token) {
    return new Builder(address, token);
  }

  InetSocketAddress address() {
    return address;
  }

  HttpGate gate() {
    return gate;
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "HttpBinding[" + address + "]";
  }

  /** Builds a binding. What it refuses is {@link Reason#BAD_ARGUMENT}. */
  public static final class Builder {
    private final InetSocketAddress address;
    private final String token;
    private final Set<String> hostNames = new HashSet<>();
    private boolean beyondLoopback;

    private Builder(InetSocketAddress address, String token) {
      if (address.isUnresolved()) {
        throw Checks.badArgument(Text.quoted(address.getHostString()) + " is not a known host.");
      }
      this.address = address;
      this.token = Credentials.bearer(token).secret();
      if (this.token.length() < SHORTEST_TOKEN) {
        throw Checks.badArgument("The token must have at least " + SHORTEST_TOKEN + " characters.");
      }
      allowHost(address.getHostString());
    }

    /** Allows an address that other machines can reach. The traffic is not encrypted. */
    public Builder beyondLoopback(boolean beyondLoopback) {
      this.beyondLoopback = beyondLoopback;
      return this;
    }

    /** Accepts a name in the {@code Host} header, such as this machine's or a proxy's. */
    public Builder allowHost(String name) {
      hostNames.add(name.strip().toLowerCase(Locale.ROOT));
      return this;
    }

    /**
     * Returns the binding. Nothing listens until a server is given it.
     *
     * @throws SessionControlException {@code BAD_ARGUMENT} if other machines could reach the
     *     address, unless {@link #beyondLoopback} allows that
     */
    public HttpBinding build() {
      boolean loopback = address.getAddress().isLoopbackAddress();
      if (!loopback && !beyondLoopback) {
        throw Checks.badArgument(
            address.getHostString()
                + " is not a loopback address, and the traffic is not encrypted. Prefer ssh, or"
                + " allow it with beyondLoopback (--beyond-loopback).");
      }
      return new HttpBinding(address, new HttpGate(token, Set.copyOf(hostNames), loopback));
    }
  }
}
