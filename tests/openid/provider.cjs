// An OpenID provider on loopback, for the tests. It prints its address, and ends after five minutes.
// Usage: NODE_PATH=target/ci-tools/node/node_modules node provider.cjs REDIRECT_URI
const { createServer } = require("node:http");

// Any login signs in, with any password. What follows an `@` in it is the domain of its address.
function claimsOf(login) {
  const email = login.includes("@") ? login : `${login}@example.edu`;
  return { sub: login, email, email_verified: login !== "bob", campus_id: login.toUpperCase() };
}

async function main() {
  const { default: Provider } = await import(require.resolve("oidc-provider"));
  const server = createServer();
  await new Promise(listening => server.listen(0, "127.0.0.1", listening));
  const issuer = `http://127.0.0.1:${server.address().port}`;

  const provider = new Provider(issuer, {
    clients: [{ client_id: "course", client_secret: "a shared secret", redirect_uris: [process.argv[2]] }],
    pkce: { required: () => true },
    claims: { openid: ["sub"], email: ["email", "email_verified"], campus: ["campus_id"] },
    findAccount: (_, login) => ({ accountId: login, claims: () => claimsOf(login) }),
  });
  // Its pages would fetch a font from elsewhere.
  provider.use(async (context, next) => {
    await next();
    if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/g, "");
  });
  server.on("request", provider.callback());
  setTimeout(() => process.exit(), 300_000);
  console.log(`issuer ${issuer}`);
}

main();
