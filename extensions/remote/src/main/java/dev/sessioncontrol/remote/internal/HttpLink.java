package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.util.function.Supplier;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;

/**
 * A method's own route over HTTP. It follows no redirect and uses no proxy, so the token stays.
 * Each request has its own connection, so none is ever found stale.
 */
public record HttpLink(URI url, Supplier<Credentials> token) implements Link {
  private static final Http1Config HEAD_LIMITS =
      Http1Config.custom().setMaxLineLength(16 * 1024).setMaxHeaderCount(100).build();

  /** Checks the URL. The message never repeats it, because a refused one may hold a secret. */
  public HttpLink {
    if (!String.valueOf(url.getScheme()).matches("(?i)https?")
        || url.getHost() == null
        || url.getPort() > 0xFFFF
        || url.getRawUserInfo() != null
        || url.getRawQuery() != null
        || url.getRawFragment() != null) {
      throw Checks.badArgument(
          "url must be like http://127.0.0.1:7880, with no user, password, query or fragment.");
    }
    url = URI.create(url.toASCIIString());
  }

  @Override
  public void carry(Exchange exchange) throws IOException, LinkFailure {
    ClassicHttpRequest request = request(exchange);
    DefaultBHttpClientConnection connection = new DefaultBHttpClientConnection(HEAD_LIMITS);
    connection.bind(connect(exchange));
    if (!exchange.maySend()) {
      return;
    }
    ClassicHttpResponse response;
    try {
      response = new HttpRequestExecutor().execute(request, connection, HttpCoreContext.create());
    } catch (HttpException e) {
      throw LinkFailure.rubbish("it is not HTTP");
    }
    HttpEntity entity = response.getEntity();
    byte[] body =
        entity == null ? new byte[0] : entity.getContent().readNBytes(exchange.answerLimit + 1);
    if (body.length > exchange.answerLimit) {
      throw LinkFailure.tooLarge();
    }
    settle(exchange, response.getCode(), body);
  }

  private static void settle(Exchange exchange, int status, byte[] body) throws LinkFailure {
    try {
      JsonObject json = Exchange.reply(body);
      if (status == 200) {
        exchange.answer.complete(json);
      } else {
        exchange.refuse(json);
      }
    } catch (MalformedJson e) {
      throw status == 401 || status == 403
          ? new LinkFailure(Reason.UNAUTHORIZED, "refused the call with HTTP " + status)
          : LinkFailure.rubbish("HTTP " + status + ", and " + e.getMessage());
    }
  }

  private ClassicHttpRequest request(Exchange exchange) throws LinkFailure {
    String path =
        url.getRawPath().replaceFirst("/+$", "") + "/" + exchange.method.replace('.', '/');
    byte[] body = JsonValues.frame(exchange.params);
    ClassicHttpRequest request = new BasicClassicHttpRequest("POST", null, null, path);
    try {
      request.addHeader("Authorization", "Bearer " + token.get().secret());
    } catch (SessionControlException e) {
      throw new LinkFailure(Reason.UNAUTHORIZED, "has no usable token: " + e.getMessage());
    }
    request.addHeader("Host", url.getRawAuthority());
    request.addHeader("Connection", "close");
    request.addHeader("Content-Type", "application/json");
    request.addHeader("Content-Length", body.length);
    request.setEntity(new ByteArrayEntity(body, ContentType.APPLICATION_JSON));
    return request;
  }

  private Socket connect(Exchange exchange) throws IOException {
    boolean secure = url.getScheme().equalsIgnoreCase("https");
    int port = url.getPort() >= 0 ? url.getPort() : (secure ? 443 : 80);
    Socket socket = new Socket(Proxy.NO_PROXY);
    exchange.closing(socket);
    socket.connect(new InetSocketAddress(url.getHost(), port));
    socket.setTcpNoDelay(true);
    if (!secure) {
      return socket;
    }
    SSLSocketFactory factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
    SSLSocket tls = (SSLSocket) factory.createSocket(socket, url.getHost(), port, true);
    SSLParameters parameters = tls.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    tls.setSSLParameters(parameters);
    tls.startHandshake();
    return tls;
  }
}
