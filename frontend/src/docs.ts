import "swagger-ui-dist/swagger-ui.css";
import bundle from "swagger-ui-dist/swagger-ui-bundle.js?url";

declare const SwaggerUIBundle: (options: object) => void;

const script = document.createElement("script");
script.src = bundle;
script.onload = () =>
  SwaggerUIBundle({ url: "/openapi.json", dom_id: "#docs", validatorUrl: null, docExpansion: "none", filter: true });
document.head.append(script);
