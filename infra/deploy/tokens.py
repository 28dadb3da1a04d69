"""An issuer of access tokens in MiniStack's Cognito. MiniStack resolves its address to itself."""

import os
from base64 import b64encode
from urllib.parse import urlencode

import urllib3

from infra.loopback import REGION
from pagepith.cloud.aws.clients import client

_SCOPES = ("extract", "manage")


class TokenIssuer:
    def __init__(self) -> None:
        cognito = client("cognito-idp")
        pool = cognito.create_user_pool(PoolName="callers")["UserPool"]["Id"]
        scopes = [{"ScopeName": name, "ScopeDescription": name} for name in _SCOPES]
        cognito.create_resource_server(UserPoolId=pool, Identifier="pagepith", Name="pagepith", Scopes=scopes)
        caller = cognito.create_user_pool_client(
            UserPoolId=pool,
            ClientName="caller",
            GenerateSecret=True,
            AllowedOAuthFlowsUserPoolClient=True,
            AllowedOAuthFlows=["client_credentials"],
            AllowedOAuthScopes=[f"pagepith/{name}" for name in _SCOPES],
        )["UserPoolClient"]
        self.url = f"https://cognito-idp.{REGION}.amazonaws.com/{pool}"
        self.client_id: str = caller["ClientId"]
        self._credentials = b64encode(f"{self.client_id}:{caller['ClientSecret']}".encode()).decode()

    def token(self, scope: str) -> str:
        answer = urllib3.request(
            "POST",
            f"{os.environ['AWS_ENDPOINT_URL']}/oauth2/token",
            body=urlencode({"grant_type": "client_credentials", "scope": scope}),
            headers={
                "Authorization": f"Basic {self._credentials}",
                "Content-Type": "application/x-www-form-urlencoded",
            },
        )
        return answer.json()["access_token"]
